import { expect, test } from "vitest";
import { explore, points } from "@/testing/points";
import { baselineNote } from "./baselineNames";

test("the default baseline is the plain core's fastest firmware, for each algorithm and workload", () => {
  const { bases } = explore(
    points(
      [{ extensions: "zbkb" }, { cycles: 50 }],
      [{ implementation: "portable" }, { cycles: 300 }],
      [{}, { cycles: 100 }],
      [{ workload: "ipv6" }, { cycles: 900 }],
      [{ algorithm: "aes-128" }, { cycles: 10 }],
      [{ algorithm: "gost", extensions: "zbkb" }, { cycles: 10 }],
    ),
  );
  expect(bases).toEqual([3, 3, 3, 4, 5, undefined]);
});

test("a chosen design is the baseline in every group, unless one is pinned", () => {
  const all = points(
    ...["zigbee", "ipv6", "16 B"].flatMap((workload) => [
      [{ workload }, { cycles: 100 }],
      [{ workload, implementation: "portable" }, { cycles: 300 }],
    ]),
  );
  expect(explore(all, { baseline: 2, pinned: [5] }).bases).toEqual([2, 2, 4, 4, 5, 5]);
});

test("a figure's note names the baselines with what sets them apart", () => {
  const zbkb = { extensions: "zbkb", implementation: "zbkb" };
  const all = points(
    ...[{}, zbkb, { core: "micro" }, { ...zbkb, core: "micro" }].map((each) => [each, {}]),
  );
  const note = (shown, choice) => baselineNote(explore(all, choice).baselines, shown);
  expect(note(all)).toBe("Baseline: no extension · rv32i, with the same Core.");
  expect(note([all[3]])).toBe("Baseline: no extension · rv32i (#3).");
  expect(note(all, { baseline: 1 })).toBe("Baseline: small · no extension · rv32i (#1).");
  expect(note(all, { pinned: [4] })).toBe(
    "Baselines: small · no extension · rv32i (#1); micro · zbkb · zbkb (#4).",
  );
});

test("ratios have the sign that their names promise, and none is made of a missing value", () => {
  const all = points(
    [{}, { cycles: 100, area_kge: 20, energy_nj: 8, memory_bytes: 0 }],
    [{ extensions: "zbkb" }, { cycles: 40, area_kge: 21, energy_nj: 2, memory_bytes: 5 }],
    [{ extensions: "xascon" }, { cycles: 200 }, { missing: { area_kge: "not asked for" } }],
  );
  const { columns } = explore(all);
  const values = (key) => all.map(columns.get(key).value);
  expect(values("speed_up")).toEqual([1, 2.5, 0.5]);
  expect(values("area_overhead")).toEqual([0, 5, null]);
  expect(all.map(columns.get("area_overhead").datum)).toEqual([0, 0.05, null]);
  expect(values("energy_saved")).toEqual([0, 75, null]);
  expect(values("memory_saved")).toEqual([null, null, null]);
  expect(columns.get("area_overhead").why(all[2])).toBe("not asked for");
});

test("an overhead's spread covers every pairing of syntheses, but not a netlist with itself", () => {
  const area = (low, high) => [
    { area_kge: (low + high) / 2 },
    { spread: { area_kge: [low, high] } },
  ];
  const all = points(
    [{}, ...area(20, 25)],
    [{ extensions: "zbkb" }, ...area(24, 30)],
    [{ implementation: "portable" }, ...area(20, 25)],
  );
  expect(all.map(explore(all).columns.get("area_overhead").spread)).toEqual([null, [-4, 50], null]);
});
