import type { Stages } from "../types";
import { AnswerView } from "./answer/AnswerView";
import { isAnswerContentBlank } from "./answer/replies";
import { isReviewContentBlank } from "./review/judgements";
import { ReviewView } from "./review/ReviewView";
import { getSettings } from "./settings";
import { isWriteContentBlank } from "./write/pairs";
import { WriteView } from "./write/WriteView";

export const stages: Stages = {
  write: { View: WriteView, isBlank: isWriteContentBlank },
  answer: {
    View: AnswerView,
    isBlank: isAnswerContentBlank,
    isDisabled: (campaign) =>
      getSettings(campaign).additional_answers * getSettings(campaign).answer_splits.length === 0,
  },
  review: { View: ReviewView, isBlank: isReviewContentBlank },
};
