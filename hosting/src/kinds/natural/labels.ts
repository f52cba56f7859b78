/** The editor state of a label, and its conversion to the API's format. */

import { useState } from "preact/hooks";
import type { CampaignDetail, NaturalLabel, QaSpan } from "../../api/types";
import { type Granularity, type Span, toApiSpan } from "../../selection/spans";
import type { SelectionState } from "../../selection/useSelection";
import { doAnswersAgree } from "../../tasks/questions/rules";
import type { Article } from "./article";

export type AnswerType = NaturalLabel["answer"];

export interface LabelDraft {
  answer?: AnswerType;
  paragraph?: number;
  /** Offsets within `paragraph`. */
  span?: Span;
}

/** Returns `undefined` if the draft is incomplete. */
export function toLabel({ answer, paragraph, span }: LabelDraft, article: Article): NaturalLabel | undefined {
  if (answer === "none") return { answer };
  const selectedParagraph = article[paragraph ?? -1];
  if (!answer || !selectedParagraph) return;
  if (!span) return { answer, paragraph };
  const { text, answer_start } = toApiSpan(selectedParagraph.text, span);
  return { answer, paragraph, text, answer_start: selectedParagraph.start + answer_start };
}

/** Mirrors the server's rule. Two equal yes or no answers agree even if their paragraphs differ. */
export function doLabelsAgree(first: NaturalLabel, second: NaturalLabel): boolean {
  if (first.answer !== second.answer) return false;
  if (first.answer === "span") return doAnswersAgree(first as QaSpan, second as QaSpan);
  return first.answer !== "paragraph" || first.paragraph === second.paragraph;
}

export type LabelEditor = ReturnType<typeof useLabelEditor>;

/**
 * Selecting a span also selects its paragraph. Otherwise the paragraph and the answer are set in either
 * order.
 */
export function useLabelEditor(
  campaign: CampaignDetail,
  article: Article,
  draft: LabelDraft,
  onChange: (draft: LabelDraft) => void,
) {
  const [granularity, setGranularity] = useState<Granularity>("word");
  const [isExtendable, setIsExtendable] = useState(false);
  const needsParagraph = !!draft.answer && draft.answer !== "none" && draft.paragraph === undefined;

  function toggleParagraph(paragraph: number) {
    if (paragraph === draft.paragraph) return onChange({});
    onChange({ paragraph, answer: draft.span || draft.answer === "none" ? undefined : draft.answer });
  }

  function toggleAnswer(answer: AnswerType) {
    const paragraph = answer === "none" ? undefined : draft.paragraph;
    onChange({ paragraph, answer: answer === draft.answer ? undefined : answer });
  }

  function getSelectionState(paragraph = draft.paragraph): SelectionState {
    const isSelected = paragraph === draft.paragraph;
    return {
      text: article[paragraph ?? -1]?.text ?? "",
      language: campaign.language,
      direction: campaign.direction,
      granularity,
      isExtendable: isExtendable && isSelected,
      selection: isSelected ? draft.span : undefined,
      onGranularityChange: setGranularity,
      onSelect(span, staysExtendable) {
        setIsExtendable(staysExtendable);
        if (needsParagraph && staysExtendable) onChange({ ...draft, paragraph });
        else onChange({ paragraph, span, answer: span && "span" });
      },
      reset: () => setIsExtendable(false),
    };
  }

  return { draft, needsParagraph, toggleParagraph, toggleAnswer, getSelectionState };
}
