import { expect, test } from "vitest";
import { getQuestions, getShortcutKeys } from "../../../src/kinds/judge/questions";
import { createCampaign } from "../../fixtures";

const CAMPAIGN = createCampaign({
  questions: [{ name: "tone", text: "Tone?", choices: ["warm", "cold"], dont_know: true }],
});

test("getQuestions returns the campaign's questions for an item without proposals", () => {
  expect(getQuestions(CAMPAIGN, { proposals: [] })).toEqual([
    { key: "tone", text: "Tone?", choices: ["warm", "cold", null] },
  ]);
});

test("getQuestions returns one question for each proposal, with 1-based keys", () => {
  const proposals = ["NOUN", "VERB"].map((tag) => ({ lemma: "run", tag }));
  expect(getQuestions(CAMPAIGN, { proposals })).toMatchObject([
    { key: "1", proposal: { tag: "NOUN" } },
    { key: "2", proposal: { tag: "VERB" } },
  ]);
});

test.each([
  [
    ["yes", "no", null],
    ["1", "2", "0"],
  ],
  [
    ["5", "3", null],
    ["5", "3", "0"],
  ],
  [
    ["0", "1", null],
    ["0", "1", "."],
  ],
])("the choices %j have the shortcuts %j", (choices, expected) => {
  expect(getShortcutKeys({ key: "", text: "", choices })).toEqual(expected);
});
