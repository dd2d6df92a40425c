import { expect, test } from "vitest";
import { formatSizes, parseDecimals, parseIntegers, parseSizes } from "./sizes";

test.each([
  ["16,64 128;", "16, 64, 128"],
  ["0..64 step 8, 100", "0 to 64 by 8, 100"],
  ["16-1024 x2", "16 to 1024 times 2"],
  ["16,32,64,128", "16, 32, 64, 128"],
  ["64,128", "64, 128"],
  ["0,1", "0, 1"],
  ["0 to 8", "0 to 8"],
  ["", ""],
])("%j reads as %j", (typed, written) => {
  expect(formatSizes(parseSizes(typed))).toBe(written);
  expect(parseSizes(written)).toEqual(parseSizes(typed));
});

test.each([
  "1,024",
  "1 024",
  "1 500",
  "16,1,024",
  "8 to 16,384",
  "1.5",
  "-4",
  "16 to",
  "1 to 9 by 0",
  "9 to 1",
  "1 to 9 x1",
])("%j is refused", (typed) => {
  expect(() => parseSizes(typed)).toThrow(/^"/);
});

test("a decimal comma is not taken for a list", () => {
  expect(parseDecimals("62.5, 100")).toEqual([62.5, 100]);
  expect(parseDecimals("50,100,200")).toEqual([50, 100, 200]);
  expect(parseDecimals("62.5,100")).toEqual([62.5, 100]);
  for (const typed of ["62,5", "62,5; 70,5", "10, 62,5"])
    expect(() => parseDecimals(typed)).toThrow("space after");
});

test("a parameter's range is written out", () => {
  expect(parseIntegers("-1, 1 to 8 times 2")).toEqual([-1, 1, 2, 4, 8]);
  expect(() => parseIntegers("1 to 999999999")).toThrow("more than");
});
