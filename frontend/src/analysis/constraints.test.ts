import { expect, test } from "vitest";
import { explore, points } from "@/testing/points";
import { decodeLimit, encodeLimit, findBest } from "./constraints";
import { readQuestion } from "./question";

test.each([
  ["least energy under 35 kGE and 2 KB", "energy_nj", ["area_kge<=35", "memory_bytes<=2048"]],
  ["Fastest below 2 KiB of code, 1.5 µJ?", "cycles", ["code_bytes<=2048", "energy_nj<=1500"]],
  [
    "smallest with at least 100 MHz and under 50,000 cycles",
    "area_kge",
    ["fmax_mhz>=100", "cycles<=50000"],
  ],
  ["most throughput <= 0.5 mm²", "throughput_mbps", ["area_um2<=500000"]],
  ["lowest power", "power_mw", []],
])("%s", (text, goal, limits) => {
  const question = readQuestion(text);
  expect([question.goal, question.limits.map(encodeLimit)]).toEqual([goal, limits]);
  expect(limits.flatMap(decodeLimit)).toEqual(question.limits);
});

test.each([
  "",
  "most energy",
  "constructor",
  "least energy under 35",
  "least energy under 35 kGE or 2 KB",
  "least energy under 2,5 KB",
  "least energy 35 kGE",
  "least energy under 2 KB of area",
])("%j is refused rather than half understood", (text) =>
  expect(() => readQuestion(text)).toThrow(/goal|Could not read/),
);

test("a point with no value never passes a limit, and the nearest miss is named", () => {
  const all = points(
    [{}, { energy_nj: 1 }],
    [{}, { energy_nj: 2, area_kge: 36 }],
    [{}, { energy_nj: 3, area_kge: 35 }],
    [{}, { energy_nj: 4, area_kge: 30 }],
  );
  const { columns } = explore(all);
  const under = (bound) =>
    findBest(all, columns.get("energy_nj"), decodeLimit(`area_kge<=${bound}`), columns);
  expect(under(35)).toEqual({ best: all[2], feasible: 2, unknown: 1, nearest: undefined });
  expect(under(10)).toEqual({ best: undefined, feasible: 0, unknown: 1, nearest: all[3] });
});
