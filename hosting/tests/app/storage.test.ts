import { expect, test, vi } from "vitest";
import {
  isStorageFull,
  readStorage,
  readStorageByPrefix,
  removeStorageByPrefix,
  writeStorage,
} from "../../src/app/storage";

test("removeStorageByPrefix keeps the keys of other prefixes", () => {
  for (const key of ["a/1", "a/2", "ab/1"]) writeStorage(key, { key });
  removeStorageByPrefix("a/");
  expect(readStorageByPrefix("a")).toEqual([{ key: "ab/1" }]);
});

test("a value that exceeds the quota is kept in memory until a write succeeds", () => {
  writeStorage("draft", 1);
  const setItem = vi.spyOn(localStorage, "setItem").mockImplementation(() => {
    throw new DOMException("", "QuotaExceededError");
  });
  writeStorage("draft", 2);
  expect([readStorage("draft"), isStorageFull()]).toEqual([2, true]);
  setItem.mockRestore();
  writeStorage("draft", 3);
  expect([localStorage.getItem("eranos/1/draft"), isStorageFull()]).toEqual(["3", false]);
});
