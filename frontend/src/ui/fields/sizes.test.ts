import { expect, test } from "vitest";
import { formatSizes, parseNumbers, parseSizes } from "./sizes";

test.each([
  ["16,64 128;", "16, 64, 128"],
  ["0..64 step 8, 100", "0 to 64 by 8, 100"],
  ["16-1024 x2", "16 to 1024 times 2"],
  ["", ""],
])("%j reads as %j", (typed, written) => {
  expect(formatSizes(parseSizes(typed))).toBe(written);
  expect(parseSizes(written)).toEqual(parseSizes(typed));
});

test.each(["1,024", "1.5", "-4", "16 to"])("%j is refused", (typed) => {
  expect(() => parseSizes(typed)).toThrow();
});

test("a decimal comma is not taken for a list", () => {
  expect(parseNumbers("62.5, 100")).toEqual([62.5, 100]);
  expect(() => parseNumbers("62,5")).toThrow("space after");
});
