/** Every chart of random mixed studies, as ECharts is given it. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { idsOf, isEmpty } from "@/analysis/figure";
import { groupBy } from "@/analysis/groups";
import { phraseOf, textOf } from "@/analysis/inputs";
import { chartOf, CHARTS } from "@/testing/charts";
import { chartStudy } from "@/testing/studies";
import { draw } from "@/ui/figure/draw";
import { LIGHT, PRINT } from "@/ui/figure/look";

/** Written out here, so that the test does not take the product's word for what matters. */
// prettier-ignore
const MATTERS = [
  "algorithm", "operation", "core", "extensions", "implementation", "optimisation", "compressed", "option.unroll",
  "set.WaitStates", "set.RegFile", "workload", "alignment", "technology", "clock_mhz", "clock_gating", "sram_kib",
  "memory_energy", "method",
];
// prettier-ignore
const NOT_OBVIOUS = ["algorithm", "operation", "core", "extensions", "optimisation", "technology", "clock_mhz"];

/** What a reader sees of each point: its words, and its look in what ECharts draws. */
function sightings(figure, look) {
  const { option } = draw(figure, { look, width: 900, selected: new Set() });
  const legend = option.legend.show ? option.legend.data : [];
  const drawn = option.series.filter(({ id }) => !id);
  return figure.series.flatMap((series, index) => {
    const { name, symbol, itemStyle, lineStyle, data } = drawn[index];
    const style = [symbol, itemStyle?.color, itemStyle?.decal?.rotation, lineStyle];
    const isPart = figure.stacked;
    return (series.marks ?? series.lines).map((mark, at) => ({
      id: mark.id,
      series: name,
      style: JSON.stringify(style),
      dotted: Boolean(data[at].lineStyle?.type ?? lineStyle?.type),
      words: [!isPart && legend.includes(name) && name, figure.categories?.[mark.x]].filter(
        Boolean,
      ),
      place: JSON.stringify(
        {
          bars: [figure.categories?.[mark.x], !isPart && name],
          scatter: [name, mark.label],
          lines: [name, mark.x],
          parallel: [
            name,
            figure.axes?.flatMap(({ categories }, n) => (categories ? mark.values[n] : [])),
          ],
        }[figure.kind],
      ),
      mark,
    }));
  });
}

const phrasesIn = (text) =>
  text
    .replace(/ \(#[^)]*\)$/, "")
    .split(" · ")
    .filter((phrase) => phrase && phrase !== "All points");

function expectTrue(phrase, point, inputs) {
  const [, bare = phrase, measure] = /^(.*) \(for (\w+)\)$/.exec(phrase) ?? [];
  if (measure && !point.inputs.delays) return;
  if (measure === "layout" && !point.inputs.effort) return;
  const isOwn = (input) =>
    bare === phraseOf(input, point.inputs) ||
    bare === `${input.title}: ${textOf(input, point.inputs)}`;
  if (!inputs.some(isOwn)) throw new Error(`"${phrase}" is not true of #${point.id}`);
}

/** Whether a reader can find this input of this point, or is told that the figure leaves it open. */
function isTold(figure, words, point, input) {
  const said = [...words, figure.context].flatMap(phrasesIn).map((each) => each.split(" (for")[0]);
  const { implementation, extensions = "rv32i" } = point.inputs;
  return (
    !phraseOf(input, point.inputs) ||
    said.includes(phraseOf(input, point.inputs)) ||
    (input.name === "implementation" && implementation === extensions.replace("+", "-")) ||
    (input.name === "workload" && figure.kind === "lines") ||
    figure.axes?.some(({ title }) => title === input.title) ||
    figure.notes.some((note) => /differ in/.test(note) && note.includes(input.title))
  );
}

function check(all, address, keep, look) {
  const { figure, scene } = chartOf(all, address, keep);
  if (!figure || isEmpty(figure)) return 0;
  const seen = sightings(figure, look);
  const pointOf = ({ id }) => all[id - 1];
  const drawn = [...idsOf(figure)].map((id) => all[id - 1]);
  const varies = (name) => new Set(all.flatMap(({ inputs }) => inputs[name] ?? [])).size > 1;
  const mustTell = scene.inputs.filter(
    ({ name }) => NOT_OBVIOUS.includes(name) || (MATTERS.includes(name) && varies(name)),
  );

  for (const each of seen) {
    const point = pointOf(each);
    for (const phrase of [...each.words, figure.context].flatMap(phrasesIn)) {
      expectTrue(phrase, point, scene.inputs);
    }
    const untold = mustTell.filter((input) => !isTold(figure, each.words, point, input));
    expect(untold.map(({ name }) => name)).toEqual([]);
    expect(each.mark.flagged).toBe(point.flags.length > 0);
    figure.axes?.forEach(({ title, categories }, axis) => {
      const input = scene.inputs.find((other) => other.title === title);
      if (categories) expect(categories[each.mark.values[axis]]).toBe(textOf(input, point.inputs));
    });
    if (figure.kind === "parallel") expect(each.dotted).toBe(point.flags.length > 0);
  }

  const inputsOf = (each) => MATTERS.map((name) => pointOf(each).inputs[name]).join();
  for (const alike of groupBy(seen, ({ place }) => place).values()) {
    const apart = figure.kind === "parallel" ? alike.map(inputsOf) : alike.map(({ id }) => id);
    expect(new Set(apart).size).toBe(1);
  }
  for (const alike of groupBy(seen, ({ style }) => style).values()) {
    expect(new Set(alike.map(({ series }) => series)).size).toBe(1);
    const algorithms = new Set(alike.map((each) => pointOf(each).inputs.algorithm));
    const isMixable = figure.kind === "bars" || figure.kind === "parallel";
    if (!isMixable && !address.includes("colour")) expect(algorithms.size).toBe(1);
  }
  if (figure.kind === "lines" && !figure.notes.some((note) => note.includes("associated data"))) {
    for (const line of groupBy(seen, ({ series }) => series).values()) {
      expect(new Set(line.map((each) => pointOf(each).inputs.ad_bytes)).size).toBe(1);
    }
  }
  const saysFlagged = figure.notes.some((note) => /flagged:/i.test(note));
  expect(saysFlagged).toBe(drawn.some(({ flags }) => flags.length > 0));
  return seen.length;
}

test("every word of every chart is true of its points, and no two points look alike", () => {
  let checked = 0;
  const property = fc.property(
    fc.oneof(chartStudy(1, 30, 3), chartStudy(2, 60)),
    fc.constantFrom("", "", "&colour=extensions", "&colour=algorithm", "&colour=workload"),
    fc.constantFrom(1, 1, 2, 5),
    fc.constantFrom(LIGHT, PRINT),
    (all, colour, stride, look) => {
      for (const chart of CHARTS) {
        checked += check(all, chart + colour, ({ id }) => id % stride === 0, look);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150, endOnFailure: true });
  expect(checked).toBeGreaterThan(5000);
}, 120_000);
