import type { Stages } from "../types";
import { AskView } from "./AskView";
import { LabelView } from "./LabelView";
import type { LabelDraft } from "./labels";
import { ResponsePreview, TaskPreview } from "./Preview";
import { type ReviewContent, ReviewView } from "./ReviewView";

export const stages: Stages = {
  ask: {
    View: AskView,
    isBlank: (question: string) => !question.trim(),
    getExcerpt: ({ prompt }) => String(prompt),
  },
  label: {
    View: LabelView,
    getExcerpt: ({ question }) => String(question),
    isBlank: ({ answer, paragraph }: LabelDraft) => !answer && paragraph === undefined,
    TaskPreview,
    ResponsePreview,
  },
  review: {
    View: ReviewView,
    getExcerpt: ({ question }) => String(question),
    isBlank: ({ verdict, drop }: ReviewContent) => !verdict && drop.length === 0,
  },
};
