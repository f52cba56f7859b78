import { expect, test } from "vitest";
import type { QaReviewQuestion } from "../../../src/api/types";
import {
  applyJudgement,
  type Judgement,
  toReviewResponse,
  validateReview,
} from "../../../src/kinds/qa/review/judgements";
import { findSpan } from "../../fixtures";

const CONTEXT = "Chios or Samos";
const SAMOS = findSpan(CONTEXT, "Samos");
const SOURCE: QaReviewQuestion = {
  id: "1",
  question: "Where?",
  is_impossible: false,
  answer: { text: "Chios", answer_start: 0 },
  others: [
    { text: "Chios", answer_start: 0, agrees: true },
    { text: "Samos", answer_start: 9, agrees: false },
  ],
  flags: [],
  cause: "disputed",
};

test.each<[Judgement, object]>([
  [{ verdict: "accepted" }, { drop: [1] }],
  [{ verdict: "accepted", question: "Unused?", answer: SAMOS, drop: { 0: true, 1: false } }, { drop: [0] }],
  [
    { verdict: "corrected", answer: SAMOS },
    { text: "Samos", answer_start: 9, drop: [0] },
  ],
  [
    { verdict: "corrected", question: "where" },
    { question: "where", drop: [1] },
  ],
  [
    { verdict: "corrected", question: " Which island? " },
    { question: "Which island?", drop: [] },
  ],
  [{ verdict: "rejected", reason: " Vague ", answer: SAMOS }, { reason: "Vague" }],
])("toReviewResponse converts %j", (judgement, expected) => {
  const { reviews } = toReviewResponse([applyJudgement(CONTEXT, SOURCE, judgement)], CONTEXT);
  expect(reviews).toEqual([{ id: "1", verdict: judgement.verdict, ...expected }]);
});

test.each<[Judgement, string | undefined]>([
  [{ verdict: "accepted" }, undefined],
  [{ verdict: "rejected", reason: " " }, "reason_missing"],
  [{ verdict: "corrected", question: "Where? " }, "correction_unchanged"],
  [{ verdict: "corrected", answer: null }, "span_blank"],
  [{ verdict: "corrected", question: "when" }, "question_repeated"],
  [{ verdict: "corrected", answer: SAMOS }, undefined],
])("validateReview of %j returns %s", (judgement, code) => {
  const review = applyJudgement(CONTEXT, SOURCE, judgement);
  const sibling = applyJudgement(CONTEXT, { ...SOURCE, id: "2", question: "When?" }, {});
  expect(validateReview(review, [review, sibling], 50)?.code).toBe(code);
});
