import { expect, test } from "vitest";
import type { NaturalLabel } from "../../../src/api/types";
import { doLabelsAgree, type LabelDraft, toLabel } from "../../../src/kinds/natural/labels";

const ARTICLE = [
  { text: "First.", start: 0 },
  { text: "🙂 Chios", start: 7 },
];

test.each<[LabelDraft, NaturalLabel | undefined]>([
  [{}, undefined],
  [{ answer: "yes" }, undefined],
  [{ paragraph: 0 }, undefined],
  [{ answer: "none", paragraph: 1 }, { answer: "none" }],
  [
    { answer: "yes", paragraph: 0 },
    { answer: "yes", paragraph: 0 },
  ],
  [
    { answer: "span", paragraph: 1, span: { start: 3, end: 8 } },
    { answer: "span", paragraph: 1, text: "Chios", answer_start: 9 },
  ],
])("toLabel converts %j", (draft, expected) => {
  expect(toLabel(draft, ARTICLE)).toEqual(expected);
});

test.each<[NaturalLabel, NaturalLabel, boolean]>([
  [{ answer: "yes", paragraph: 0 }, { answer: "yes", paragraph: 1 }, true],
  [{ answer: "yes", paragraph: 0 }, { answer: "no", paragraph: 0 }, false],
  [{ answer: "paragraph", paragraph: 0 }, { answer: "paragraph", paragraph: 1 }, false],
  [{ answer: "span", text: "a b", answer_start: 0 }, { answer: "span", text: "b", answer_start: 2 }, true],
  [{ answer: "span", text: "a", answer_start: 0 }, { answer: "span", text: "b", answer_start: 2 }, false],
])("%j and %j agree: %s", (first, second, expected) => {
  expect(doLabelsAgree(first, second)).toBe(expected);
});
