import { expect, test } from "vitest";
import type { Settings } from "../../../src/kinds/qa/settings";
import {
  commitActivePair,
  EMPTY_WRITE_CONTENT,
  getActivePair,
  isPairCountValid,
  type Pair,
  removePair,
  setActivePair,
  toWriteResponse,
  validatePair,
  type WriteContent,
} from "../../../src/kinds/qa/write/pairs";

const SETTINGS = {
  min_questions: 1,
  max_questions: 2,
  unanswerable_questions: 1,
  max_question_length: 50,
} as Settings;

const createPair = (question: string, impossible?: boolean): Pair => ({
  question,
  answer: { start: 3, end: 8 },
  impossible,
});
const createContent = (...pairs: Pair[]): WriteContent => ({ ...EMPTY_WRITE_CONTENT, pairs });
const [FIRST, SECOND, UNANSWERABLE] = [createPair("a"), createPair("b"), createPair("c", true)] as const;

test.each([
  [[UNANSWERABLE], false],
  [[FIRST], false],
  [[FIRST, UNANSWERABLE], true],
  [[FIRST, SECOND, UNANSWERABLE], true],
  [[FIRST, SECOND, createPair("d"), UNANSWERABLE], false],
])("isPairCountValid checks both counts (case %#)", (pairs, expected) => {
  expect(isPairCountValid(createContent(...pairs), SETTINGS)).toBe(expected);
});

test.each([
  [FIRST, undefined],
  [createPair("A?"), "question_repeated"],
  [{ question: "d" }, "span_blank"],
  [createPair("d"), "too_many_questions"],
  [createPair("d", true), "unanswerable_count"],
])("validatePair of %j in a full draft returns %s", (pair, code) => {
  expect(validatePair(pair, createContent(FIRST, SECOND, UNANSWERABLE), SETTINGS)?.code).toBe(code);
});

test("a new pair defaults to unanswerable only at max_questions", () => {
  const contents = [createContent(FIRST), createContent(FIRST, SECOND)];
  expect(contents.map((content) => getActivePair(content, SETTINGS).impossible)).toEqual([false, true]);
});

test("editing an earlier pair keeps the pending pair", () => {
  const content = { pairs: [FIRST], next: { question: "pending" }, editing: 0 };
  expect(commitActivePair(setActivePair(content, SECOND))).toEqual({ pairs: [SECOND], next: content.next });
});

test.each([
  [0, 0],
  [1, undefined],
  [2, 1],
])("removing pair %d changes the editing index from 1 to %s", (index, expected) => {
  const content = { ...createContent(FIRST, SECOND, UNANSWERABLE), editing: 1 };
  expect(removePair(content, index).editing).toBe(expected);
});

test("toWriteResponse trims the question and counts code points", () => {
  expect(toWriteResponse(createContent(createPair(" Where? ", true)), "🙂 Chios")).toEqual({
    qas: [{ question: "Where?", text: "Chios", answer_start: 2, is_impossible: true }],
  });
});
