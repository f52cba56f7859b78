import { expect, test } from "vitest";
import { toApiSpan } from "../../src/selection/spans";
import { doAnswersAgree, validateQuestion } from "../../src/tasks/questions/rules";
import { findSpan } from "../fixtures";

test.each([
  ["Πού;", undefined],
  [" ; ", "question_blank"],
  [" a🙂🙂🙂🙂🙂🙂🙂🙂🙂 ", undefined],
  ["a".repeat(11), "question_too_long"],
  ["¿who  IS", "question_repeated"],
])("validateQuestion(%j) returns %s", (question, code) => {
  expect(validateQuestion(question, ["Who is?"], 10)?.code).toBe(code);
});

test.each([
  ["a b c d", "a b", "b c", true],
  ["a b c d", "a b c d", "d", false],
  ["a b c d", "a", "d", false],
  ["Chios or CHIOS", "Chios", "CHIOS", true],
  ["北京大学生", "北京大", "京大学", true],
  ["北京大学生", "北京大", "大学生", false],
])("in %j, the answers %j and %j agree: %s", (text, firstText, secondText, expected) => {
  const first = toApiSpan(text, findSpan(text, firstText));
  const second = toApiSpan(text, findSpan(text, secondText));
  expect([doAnswersAgree(first, second), doAnswersAgree(second, first)]).toEqual([expected, expected]);
});
