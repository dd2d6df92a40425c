import { expect, test } from "vitest";
import { explore, points } from "@/testing/points";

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
  expect(explore(all, { anchor: 2, pinned: new Set([5]) }).bases).toEqual([2, 2, 4, 4, 5, 5]);
});

test("no ratio crosses technologies or methods, even with a chosen baseline", () => {
  const all = points(
    [{}, {}],
    [{ technology: "nangate45", clock_mhz: 100 }, {}],
    [{}, {}, { method: "routed" }],
  );
  expect(explore(all, { anchor: 1, within: [] }).bases).toEqual([1, 2, 3]);
});

test("designs are compared at the same clock, unless only the clock varies", () => {
  const at = (clock_mhz, extensions = "") => [{ clock_mhz, extensions }, { cycles: 1 }];
  expect(explore(points(at(50), at(50, "zbkb"), at(80), at(80, "zbkb"))).bases).toEqual([
    1, 1, 3, 3,
  ]);
  expect(explore(points(at(50), at(80))).bases).toEqual([1, 1]);
});

test("ratios have the sign that their names promise, and none is made of a missing value", () => {
  const all = points(
    [{}, { cycles: 100, area_kge: 20, energy_nj: 8, memory_bytes: 0 }],
    [{ extensions: "zbkb" }, { cycles: 40, area_kge: 21, energy_nj: 2, memory_bytes: 5 }],
    [{ extensions: "xascon" }, { cycles: 200 }, { missing: { area_kge: "not asked for" } }],
  );
  const { columns } = explore(all);
  const values = (key) => all.map(columns.get(key).value);
  expect(values("speedup")).toEqual([1, 2.5, 0.5]);
  expect(values("area_overhead")).toEqual([0, 5, null]);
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
