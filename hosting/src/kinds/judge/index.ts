import type { JudgeReviewResponse } from "../../api/types";
import type { Stages } from "../types";
import { JudgeTaskView } from "./JudgeTaskView";
import { ResponsePreview, TaskPreview } from "./Preview";
import type { Answers } from "./questions";
import { ReviewView } from "./ReviewView";

export const stages: Stages = {
  judge: {
    View: JudgeTaskView,
    TaskPreview,
    ResponsePreview,
    isBlank: (answers: Answers) => Object.keys(answers).length === 0,
    isQuick: true,
  },
  review: {
    View: ReviewView,
    isBlank: ({ analysis, answers = {} }: JudgeReviewResponse) =>
      !analysis && Object.keys(answers).length === 0,
  },
};
