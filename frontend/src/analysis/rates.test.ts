import { expect, test } from "vitest";
import { CLOCK_NOT_MET, explore, metric, points } from "@/testing/points";
import { whiskersOf } from "./figure";
import { groupedBars } from "./figures/bars";
import { rateCurves } from "./figures/rates";
import { paretoScatter } from "./figures/scatter";

/** One call a second, on a battery of 86.4 J: a microwatt lasts 1,000 days. */
const device = (extensions, idle, energy, duty, more = {}) => [
  { extensions },
  { idle_power_uw: idle, duty_cycle: duty },
  {
    device: {
      calls: [{ per_second: 1, metrics: { energy_nj: 1000 * (energy + duty * idle) } }],
      battery: { mah: 8, volts: 3 },
    },
    ...more,
  },
];

test("the lead changes where lines cross, and where the leader can no longer keep up", () => {
  const { scene, rivalry } = explore(
    points(
      device("", 10, 10, 0.001),
      device("zbkb", 20, 5, 0.01),
      device("xascon", 40, 6, 0.0001),
      device("zkne", 1, 1, 0.0001, { flags: [CLOCK_NOT_MET] }),
    ),
  );
  const figure = rateCurves(scene, undefined, rivalry);
  expect(figure.notes[0]).toMatch(
    /^Longest life: #1 up to 2(\.000)?\/s, then #2 up to 100\/s, then #3 up to 10,000\/s\.$/,
  );
  expect(figure.series.map(({ marks }) => marks.find(({ x }) => x === 1).y)).toEqual(
    [20, 25, 46].map((power) => expect.closeTo(1000 / power)),
  );
  expect(figure.series.map(({ marks }) => marks.at(-1).x)).toEqual([1000, 100, 10_000]);
});

test("a range of seeds has whiskers that say what they are", () => {
  const seeds = { over_seeds: { runs: 5 }, spread: { cycles: [90, 130] } };
  const { scene, rivalry } = explore(points([{}, { cycles: 100, area_kge: 30 }, seeds]));
  const choice = { x: metric("area_kge"), y: metric("cycles"), objectives: [], colour: null };
  const scatter = paretoScatter(scene, choice, rivalry);
  expect(whiskersOf(scatter.series[0].marks)).toEqual([
    [
      { x: 30, y: 90 },
      { x: 30, y: 130 },
    ],
  ]);
  for (const { notes } of [scatter, groupedBars(scene, metric("cycles"), false, null)]) {
    expect(notes.join()).toContain("the least and the most over the seeds");
  }
});
