import { expect, test } from "vitest";
import { getSpanText, type Span, segmentText } from "../../src/selection/spans";
import { Typeahead } from "../../src/selection/typeahead";
import { createKeyEvent } from "../fixtures";

const TEXT = "Χίος και Χανιά, COVID-19 και νέα Σμύρνη";
const UNITS = segmentText(TEXT, "el", "word");

/** Types `keys` at intervals of `intervalMs`, and returns the text of the last match. */
function typeKeys(keys: string, intervalMs = 100, typeahead = new Typeahead(TEXT)) {
  let match: Span | undefined;
  for (const [index, key] of [...keys].entries()) {
    const currentIndex = UNITS.findIndex(({ start }) => start === match?.start);
    match = typeahead.findMatch(createKeyEvent(key, { timeStamp: index * intervalMs }), UNITS, currentIndex);
  }
  return match && getSpanText(TEXT, match);
}

test.each([
  ["χι", "Χίος"],
  ["χα", "Χανιά"],
  ["covid-1", "COVID-19"],
  ["νεα σ", "νέα Σμύρνη"],
  ["ω", undefined],
])("typing %j matches %j", (keys, expected) => {
  expect(typeKeys(keys)).toBe(expected);
});

test("a key after the timeout starts a new search at the next unit, and wraps around", () => {
  expect(["χχ", "χχχ"].map((keys) => typeKeys(keys, 1000))).toEqual(["Χανιά", "Χίος"]);
});

test("punctuation and reserved digits are accepted only as part of a search", () => {
  const typeahead = new Typeahead(TEXT);
  const acceptsKey = (key: string, code = "") => typeahead.acceptsKey(createKeyEvent(key, { code }), true);
  expect([acceptsKey("-"), acceptsKey("1", "Digit1"), acceptsKey("c")]).toEqual([false, false, true]);
  typeKeys("covid-", 0, typeahead);
  expect([acceptsKey("1", "Digit1"), acceptsKey("2", "Digit2"), acceptsKey("Enter")]).toEqual([
    true,
    false,
    false,
  ]);
});
