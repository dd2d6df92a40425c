import { expect, test } from "vitest";
import { explore, points } from "@/testing/points";
import { untriedBuilds } from "./uploadedBaselines";

const MINE = { implementation: "mine", uploads: "mine@1234", optimisation: "O2" };

function untried(...rows) {
  const all = points(...rows);
  const { baselines, compared } = untriedBuilds(all, all, explore(all).baselines);
  return [baselines, compared].map((found) => found.map(({ id }) => id));
}

test("an uploaded baseline is offered the best build, with the upload that is compared with it", () => {
  const found = untried(
    [MINE, { cycles: 100 }],
    [{ ...MINE, extensions: "zbkb" }, { cycles: 60 }],
    [{ extensions: "xascon" }, { cycles: 50 }],
  );
  expect(found).toEqual([[1], [2]]);
});

test("nothing is offered once it has been tried, even if the usual build stays the baseline", () => {
  const best = { ...MINE, optimisation: "best", compiler_defaults: "ibex" };
  expect(untried([MINE, { cycles: 100 }], [best, { cycles: 100 }])).toEqual([[], []]);
});

test("nor for a built-in baseline, an uploaded extension, or a prebuilt program", () => {
  expect(untried([{}, { cycles: 90 }], [MINE, { cycles: 100 }])).toEqual([[], []]);
  expect(untried([{ extensions: "unit", uploads: "unit@1" }, { cycles: 9 }])).toEqual([[], []]);
  expect(untried([{ ...MINE, compiler: null }, { cycles: 100 }])).toEqual([[], []]);
});
