import { expect, test } from "vitest";
import { togglePick } from "../../../src/kinds/bws/picks";

test.each([
  [{}, "best", 0, { best: 0 }],
  [{ best: 0 }, "worst", 1, { best: 0, worst: 1 }],
  [{ best: 0 }, "best", 1, { best: 1 }],
  [{ best: 0 }, "best", 0, {}],
  [{ best: 0 }, "worst", 0, { worst: 0 }],
] as const)("togglePick(%j, %s, %d) returns %j", (picks, role, id, expected) => {
  expect(togglePick(picks, role, id)).toStrictEqual(expected);
});
