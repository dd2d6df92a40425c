import fc from "fast-check";
import { expect, test } from "vitest";
import { CLOCK_NOT_MET, explore, metric, points, UNVERIFIED } from "@/testing/points";
import { sortPoints } from "../filter";
import { mixingWarnings } from "../mixing";
import { groupedBars } from "./bars";
import { lengthCurves } from "./lines";
import { paretoScatter } from "./scatter";

const [cycles, area] = [metric("cycles"), metric("area_kge")];

test("every point gets a bar of its own, whatever the study's shape", () => {
  const inputs = fc.record({
    extensions: fc.constantFrom("", "zbkb", "xascon"),
    workload: fc.constantFrom("zigbee", "ipv6"),
    parameters: fc.constantFrom({}, { RegFile: "latch" }, { ICache: true, RV32M: "slow" }),
  });
  const property = fc.property(
    fc.array(inputs, { minLength: 1, maxLength: 20 }),
    fc.constantFrom(null, "workload"),
    (rows, colour) => {
      const all = points(...rows.map((row, index) => [row, { cycles: index + 1 }]));
      const { scene, input } = explore(all);
      const { series } = groupedBars(scene, cycles, false, input(colour) ?? null);
      const marks = series.flatMap((each, lane) =>
        each.marks.map((mark) => ({ ...mark, place: `${lane} ${mark.x}` })),
      );
      expect(marks.map(({ id, y }) => [id, y]).sort()).toEqual(
        all.map(({ id }) => [id, id]).sort(),
      );
      expect(new Set(marks.map(({ place }) => place)).size).toBe(all.length);
    },
  );
  fc.assert(property, { seed: 1 });
});

test("a missing value is explained, not drawn as zero, and sorts last either way", () => {
  const all = points(
    [{ core: "micro" }, {}, { missing: { cycles: "the simulate step failed" } }],
    [{}, { cycles: 5 }],
    [{ core: "maxperf" }, { cycles: 0 }],
  );
  const { series, notes } = groupedBars(explore(all).scene, cycles, true, null);
  expect(series.flatMap(({ marks }) => marks.map(({ id }) => id))).toEqual([2]);
  expect(notes).toEqual([
    "1 point not drawn. Cycles: the simulate step failed.",
    "1 point not drawn. Cycles: not above 0 on a log axis.",
  ]);
  expect(
    [false, true].map((descending) => sortPoints(all, cycles, descending).map(({ id }) => id)),
  ).toEqual([
    [3, 2, 1],
    [2, 3, 1],
  ]);
});

test("a series keeps its colour when others are filtered out", () => {
  const all = points(
    ...["", "zbkb", "xascon"].map((extensions) => [{ extensions }, { cycles: 1 }]),
  );
  const { series } = groupedBars(
    { ...explore(all).scene, points: [all[2], all[0]] },
    cycles,
    false,
    explore(all).input("extensions"),
  );
  expect(series.map(({ name, style }) => [name, style])).toEqual([
    ["no extension", 0],
    ["xascon", 2],
  ]);
});

function frontsOf(all, across) {
  const { scene, rivalry } = explore(all, { across });
  const { fronts, notes } = paretoScatter(
    scene,
    { x: area, y: cycles, objectives: [area, cycles] },
    rivalry,
  );
  return { ids: fronts.map((front) => front.map(({ id }) => id)), note: notes[0] };
}

test("a short message does not push a long one off the front", () => {
  const all = points(
    [{}, { cycles: 10, area_kge: 30 }],
    [{ workload: "ipv6" }, { cycles: 90, area_kge: 30 }],
  );
  expect(frontsOf(all)).toEqual({
    ids: [[1], [2]],
    note: "Front over Area, Cycles, one for each Workload.",
  });
  expect(frontsOf(all, ["workload"])).toEqual({
    ids: [[1]],
    note: "Front over Area, Cycles, across every Workload.",
  });
});

test("a point that misses its clock is drawn, but lies on no front", () => {
  const all = points(
    [{}, { cycles: 10, area_kge: 30 }],
    [{ core: "micro" }, { cycles: 9, area_kge: 20 }, { flags: [CLOCK_NOT_MET] }],
  );
  expect(frontsOf(all)).toEqual({
    ids: [[1]],
    note: "Front over Area, Cycles; 1 point passed over (clock not met).",
  });
});

test("a curve joins message lengths, and nothing else that differs", () => {
  const rows = [64, 16].flatMap((bytes) =>
    ["", "all zero"].map((variant) => [
      { workload: `${bytes} B ${variant}`, message_bytes: bytes, workload_variant: variant },
      { cycles: 1 },
    ]),
  );
  const { series } = lengthCurves(explore(points(...rows)).scene, cycles, true, false);
  expect(series.map(({ marks }) => marks.map(({ id }) => id))).toEqual([
    [3, 1],
    [4, 2],
  ]);
});

test("unchecked points are flagged, and mixed methods are warned of", () => {
  const all = points(
    [{}, { cycles: 1, area_um2: 1 }, { flags: [UNVERIFIED] }],
    [{ effort: "detailed" }, { cycles: 1, area_um2: 1 }, { method: "routed" }],
  );
  expect(groupedBars(explore(all).scene, cycles, false, null).notes).toEqual([
    "† Flagged: unverified.",
  ]);
  expect(mixingWarnings(all)).toEqual([expect.stringContaining("mix methods")]);
  expect(mixingWarnings(all.slice(1))).toEqual([]);
});

test("two libraries of one name are warned of", () => {
  const on = (library_version) => [{ technology: "nda", library_version }, { area_um2: 1 }];
  expect(mixingWarnings(points(on("aa"), on("bb")))).toEqual([
    expect.stringContaining("different libraries named nda"),
  ]);
  expect(mixingWarnings(points(on("aa"), on("aa")))).toEqual([]);
});

test("a point is called routed only once it is, and the two efforts are told apart", () => {
  const area = { area_um2: 1 };
  const all = points(
    [{ effort: "detailed" }, area, { method: "synthesis-estimate", status: "running" }],
    [{ effort: "detailed" }, area, { method: "synthesis-estimate", status: "failed" }],
    [{ effort: "global" }, area, { method: "routed" }],
    [{ effort: "detailed" }, area, { method: "routed" }],
  );
  expect(all.map(({ inputs }) => inputs.method)).toEqual([
    "estimate until routed",
    "estimate, no layout",
    "globally routed",
    "routed",
  ]);
  const x = metric("area_um2");
  const { scene, input, rivalry } = explore(all);
  const choice = { x, y: x, objectives: [], colour: input("core"), logX: false, logY: false };
  expect(paretoScatter(scene, choice, rivalry).series).toHaveLength(4);
  expect(mixingWarnings(all.slice(0, 2))).toEqual([]);
  expect(mixingWarnings(all.slice(2))).toEqual([expect.stringContaining("only globally")]);
});
