import { expect, test } from "vitest";
import { CLOCK_NOT_MET, explore, points } from "@/testing/points";
import { decodeLimit, encodeLimit, findBest } from "./best";
import { passedOverText, rivals } from "./rivals";

function ask(all, goal, limit) {
  const { columns, rivalry } = explore(all);
  const limits = decodeLimit(limit);
  const needed = [goal, ...limits.map(({ key }) => key)].map((key) => columns.get(key));
  const [group] = rivals(all, rivalry, needed).groups;
  return { ...group, ...findBest(group, needed[0], limits, columns) };
}

test("a limit survives the address", () => {
  for (const text of ["area_kge<=35", "energy_saved>=0.25", "slack_ns>=-1e-7"]) {
    expect(decodeLimit(text).map(encodeLimit)).toEqual([text]);
  }
  expect(decodeLimit("area_kge<=lots")).toEqual([]);
});

test("a point with no value never passes a limit, and the nearest miss is named", () => {
  const all = points(
    [{}, { energy_nj: 1 }],
    [{}, { energy_nj: 2, area_kge: 36 }],
    [{}, { energy_nj: 3, area_kge: 35 }],
    [{}, { energy_nj: 4, area_kge: 30 }],
  );
  const under = (bound) => ask(all, "energy_nj", `area_kge<=${bound}`);
  expect(under(35)).toMatchObject({ best: all[2], feasible: 2, unjudged: 1, nearest: undefined });
  expect(under(10)).toMatchObject({ best: undefined, feasible: 0, unjudged: 1, nearest: all[3] });
});

test("a limit on an overhead is a fraction, and points that cannot win are counted with their cause", () => {
  const all = points(
    [{}, { cycles: 9, area_kge: 100 }],
    [{ extensions: "a" }, { cycles: 5, area_kge: 107 }],
    [{ extensions: "b" }, { cycles: 4, area_kge: 108 }],
    [{ extensions: "c" }, { cycles: 1, area_kge: 101 }, { flags: [CLOCK_NOT_MET] }],
    [{ extensions: "d" }, { cycles: 1, area_kge: 101 }, { status: "failed" }],
  );
  const { best, passedOver } = ask(all, "cycles", "area_overhead<=0.07");
  expect(best).toBe(all[1]);
  expect(passedOverText(passedOver)).toBe("2 points passed over (clock not met, failed)");
});
