import { expect, test } from "vitest";
import {
  expandToPunctuation,
  fromApiSpan,
  type Granularity,
  getSpanText,
  mergeSpans,
  moveBoundary,
  segmentText,
  toApiSpan,
} from "../../src/selection/spans";
import { findSpan } from "../fixtures";

const getUnitTexts = (text: string, granularity: Granularity) =>
  segmentText(text, "el", granularity).map((unit) => getSpanText(text, unit));

test("segmentText omits spaces and punctuation between words", () => {
  expect(getUnitTexts("«Χίος», 1.884 (περίπου)·\u202fτέλος", "word")).toEqual([
    "Χίος",
    "1.884",
    "περίπου",
    "τέλος",
  ]);
});

test("segmentText keeps combining marks and emoji sequences in one grapheme", () => {
  expect(getUnitTexts("α\u0301 👩‍🔬.", "grapheme")).toEqual(["α\u0301", "👩‍🔬", "."]);
});

test.each([
  ["το 480 π.Χ. έγινε", "480 π.Χ", "480 π.Χ."],
  ["στη Χίο. Μετά", "Χίο", "Χίο"],
  ["η Χίος (νησί) έχει", "Χίος (νησί", "Χίος (νησί)"],
  ["η «Χίος» έχει", "Χίος» έχει", "«Χίος» έχει"],
  ["η (Χίος) έχει", "Χίος", "Χίος"],
  ['the "Argo" sailed', 'the "Argo', 'the "Argo"'],
  ["'it's late' he said", "it's late", "it's late"],
])("expandToPunctuation in %j extends %j to %j", (text, part, expected) => {
  expect(getSpanText(text, expandToPunctuation(text, findSpan(text, part)))).toBe(expected);
});

test.each([
  ["🙂", "end", 1, "🙂b"],
  ["b", "start", -1, "🙂b"],
  ["b", "end", -1, "b"],
  ["a🙂", "start", -1, "a🙂"],
] as const)("moveBoundary of %j at its %s by %d gives %j", (part, edge, step, expected) => {
  const text = "a🙂b";
  const span = moveBoundary(findSpan(text, part), segmentText(text, "en", "grapheme"), edge, step);
  expect(getSpanText(text, span)).toBe(expected);
});

test("API offsets count code points, for every range of graphemes", () => {
  const text = "🙂 𝒜 Χι\u0301ος 中";
  const units = segmentText(text, "el", "grapheme");
  expect(units).toHaveLength(7);
  for (const span of units.flatMap((first) => units.map((last) => mergeSpans(first, last)))) {
    const apiSpan = toApiSpan(text, span);
    expect([...text].slice(apiSpan.answer_start).join("")).toBe(text.slice(span.start));
    expect(fromApiSpan(text, apiSpan)).toEqual(span);
  }
});
