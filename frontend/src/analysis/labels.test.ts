import { expect, test } from "vitest";
import { explore, points } from "@/testing/points";
import { searchPoints, wordsOnScreen } from "./filter";
import { labelOf } from "./inputs";
import { sharedText, telling } from "./labels";

function labels(...rows) {
  const all = points(...rows.map((inputs) => [inputs, {}]));
  const naming = telling(all, explore(all).scene.varied);
  return all.map(({ inputs }) => labelOf(inputs, naming));
}

test("a condition that changes together with the design is told, and firmware that follows is not", () => {
  expect(
    labels(
      { sram_kib: 64, memory_read_fj_per_bit: 2 },
      { extensions: "zbkb", implementation: "zbkb", sram_kib: 8, memory_read_fj_per_bit: 1 },
    ),
  ).toEqual(["no extension · 64 KiB SRAM", "zbkb · 8 KiB SRAM"]);
});

test("firmware that changes together with the core is told, unless it only repeats the core", () => {
  const zbkb = { extensions: "zbkb", implementation: "zbkb" };
  expect(labels({ optimisation: "Os" }, { ...zbkb, optimisation: "O3" })).toEqual([
    "no extension · -Os",
    "zbkb · -O3",
  ]);
  expect(labels({ implementation: "portable" }, zbkb)).toEqual(["no extension · portable", "zbkb"]);
});

test("the filter finds the words on the screen", () => {
  const all = points(
    [{ optimisation: "O2" }, {}],
    [
      { extensions: "zbkb", optimisation: "Os", workload: "164 B" },
      {},
      { flags: [{ title: "Unused extension" }] },
    ],
    ...Array(38).fill([{ extensions: "zknd", optimisation: "O2", workload: "64 B" }, {}]),
  );
  const { inputs, varied } = explore(all).scene;
  const found = (search) =>
    searchPoints(all, search, wordsOnScreen(inputs, varied)).map(({ id }) => id);
  expect(["none", "no extension", "-Os", "#4", "#2 #4", "zbkb · -Os"].map(found)).toEqual([
    [1],
    [1],
    [2],
    [4],
    [2, 4],
    [2],
  ]);
  expect(found("64 B")).toHaveLength(38);
});

test("a row that lacks an input has the value that the catalog gives for that", () => {
  expect(labels({}, { sram_kib: 16, parameters: { WaitStates: 2 } })).toEqual([
    "WaitStates=0",
    "WaitStates=2",
  ]);
});

test("an option's value stays whole, whatever it holds", () => {
  expect(labels({ options: { MODE: "a b=$&" } }, { options: { MODE: "constructor" } })).toEqual([
    "MODE=a b=$&",
    "MODE=constructor",
  ]);
});

test("what all points share is stated, but for settings that were left alone", () => {
  const all = points([{ sram_kib: 64 }, {}], [{ sram_kib: 64, extensions: "zbkb" }, {}]);
  expect(sharedText(all, explore(all).scene.inputs)).toBe(
    "ascon-128 · small · rv32i · zigbee · osu018 · 50 MHz · 64 KiB SRAM",
  );
});
