/** The draft content of the `write` stage. Its field names are a stored format. */

import type { ErrorInfo } from "../../../api/errors";
import type { QaWriteResponse } from "../../../api/types";
import { type Span, toApiSpan } from "../../../selection/spans";
import { validateQuestion } from "../../../tasks/questions/rules";
import type { Settings } from "../settings";

export interface Pair {
  question: string;
  answer?: Span;
  /** Whether the question is unanswerable. `answer` is then a plausible answer. */
  impossible?: boolean;
}

export interface WriteContent {
  pairs: Pair[];
  /** The pending pair. It is unchanged while `editing` is the index of an earlier pair. */
  next: Pair;
  editing?: number;
}

export const EMPTY_WRITE_CONTENT: WriteContent = { pairs: [], next: { question: "" } };

export function isWriteContentBlank({ pairs, next }: WriteContent): boolean {
  return pairs.length === 0 && !next.question.trim();
}

export function countPairs(pairs: Pair[]) {
  const unanswerable = pairs.filter((pair) => pair.impossible).length;
  return { answerable: pairs.length - unanswerable, unanswerable };
}

export function isPairCountValid({ pairs }: WriteContent, settings: Settings): boolean {
  const { answerable, unanswerable } = countPairs(pairs);
  return (
    settings.min_questions <= answerable &&
    answerable <= settings.max_questions &&
    unanswerable === settings.unanswerable_questions
  );
}

/** Returns the pair in the editor. A new pair defaults to unanswerable only if `max_questions` is reached. */
export function getActivePair({ pairs, next, editing }: WriteContent, settings: Settings): Pair {
  const { answerable, unanswerable } = countPairs(pairs);
  const defaultsToUnanswerable =
    answerable >= settings.max_questions && unanswerable < settings.unanswerable_questions;
  return pairs[editing ?? -1] ?? { impossible: defaultsToUnanswerable, ...next };
}

export function setActivePair(content: WriteContent, pair: Pair): WriteContent {
  if (content.editing === undefined) return { ...content, next: pair };
  return { ...content, pairs: content.pairs.with(content.editing, pair) };
}

export function commitActivePair({ pairs, next, editing }: WriteContent): WriteContent {
  return editing === undefined ? { ...EMPTY_WRITE_CONTENT, pairs: [...pairs, next] } : { pairs, next };
}

export function removePair({ pairs, next, editing }: WriteContent, index: number): WriteContent {
  const editingIndex =
    editing === undefined || editing === index ? undefined : editing - Number(editing > index);
  return { pairs: pairs.toSpliced(index, 1), next, editing: editingIndex };
}

export function validatePair(pair: Pair, { pairs }: WriteContent, settings: Settings): ErrorInfo | undefined {
  const otherPairs = pairs.filter((other) => other !== pair);
  const error = validateQuestion(
    pair.question,
    otherPairs.map((other) => other.question),
    settings.max_question_length,
  );
  if (error) return error;
  if (!pair.answer) return { code: "span_blank" };
  const { answerable, unanswerable } = countPairs(otherPairs);
  if (pair.impossible && unanswerable >= settings.unanswerable_questions)
    return { code: "unanswerable_count", details: { count: settings.unanswerable_questions } };
  if (!pair.impossible && answerable >= settings.max_questions)
    return { code: "too_many_questions", details: { maximum: settings.max_questions } };
}

export function toWriteResponse({ pairs }: WriteContent, context: string): QaWriteResponse {
  return {
    qas: pairs.map(({ question, answer = { start: 0, end: 0 }, impossible }) => ({
      question: question.trim(),
      ...toApiSpan(context, answer),
      is_impossible: impossible || undefined,
    })),
  };
}
