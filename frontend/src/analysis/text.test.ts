import fc from "fast-check";
import { expect, test } from "vitest";
import { formatNumber, signed } from "./format";
import { decodeIds, encodeIds } from "./idRanges";

test("numbers keep four digits, and a small one never reads as zero", () => {
  expect([121142, 32.11678, 98676.6, 0.00042, -0.5, 3e-9].map(formatNumber)).toEqual([
    "121,142",
    "32.12",
    "98,677",
    "0.0004200",
    "-0.5000",
    "3.00e-9",
  ]);
  expect([2.56, 0.01, -0.01].map((value) => signed(value, 1))).toEqual(["+2.6", "0.0", "0.0"]);
});

test("a selection survives the address, and a run of ids stays short", () => {
  const property = fc.property(fc.array(fc.nat(60)), (ids) => {
    expect(decodeIds(encodeIds(ids))).toEqual(new Set(ids));
  });
  fc.assert(property, { seed: 1 });
  expect(encodeIds(Array.from({ length: 10_000 }, (_, id) => id + 1))).toBe("1-10000");
  expect(decodeIds("x.3.9-7.-")).toEqual(new Set([3]));
});
