import { expect, test } from "vitest";
import { isAnswerContentBlank, toAnswerResponse } from "../../../src/kinds/qa/answer/replies";
import { findNextIncomplete } from "../../../src/kinds/qa/QuestionList";

test("toAnswerResponse ignores a reply to an earlier version of a question", () => {
  const questions = ["1", "2", "3"].map((id) => ({ id, question: "Where?" }));
  const said = {
    "1 Where?": { answer: { start: 3, end: 8 } },
    "2 Where?": { flag: "unclear" },
    "3 When?": { flag: "unclear" },
  } as const;
  expect(
    toAnswerResponse({ at: 0, said }, { context: "🙂 Chios", title: "", source: null, questions }),
  ).toEqual({
    answers: [{ id: "1", text: "Chios", answer_start: 2 }, { id: "2", flag: "unclear" }, { id: "3" }],
  });
});

test("a draft with only empty replies is blank", () => {
  expect(isAnswerContentBlank({ at: 1, said: { a: {} } })).toBe(true);
  expect(isAnswerContentBlank({ at: 0, said: { a: { flag: "no_answer" } } })).toBe(false);
});

test("findNextIncomplete wraps around", () => {
  expect(findNextIncomplete([false, false, true], 1)).toBe(1);
  expect(findNextIncomplete([false, true, true], 1)).toBe(0);
  expect(findNextIncomplete([true, true], 0)).toBeUndefined();
});
