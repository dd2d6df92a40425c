/** What the kinds of pgfplots chart have in common. */
import { extent, logRange } from "../figure";
import { tickLabel } from "../format";
import { stacked } from "./text";

export interface Plot {
  options: string[];
  body: string[];
  /** Each entry's name, and the options of its image. */
  legend: [string, string][];
  /** In points, with its axis labels. */
  height: number;
}

export const coordinates = (items: string[]) => `coordinates {\n  ${items.join("\n  ")}\n};`;
export const pair = ({ x, y }: { x: number; y: number }) => `(${x},${y})`;
export const indices = (length: number) =>
  `{${Array.from({ length }, (_, index) => index).join(",")}}`;

const MARGIN = 0.05;

const tidy = (value: number) => Number(value.toPrecision(12));

function linearScale(values: number[], most: number) {
  const [low, high] = extent(values);
  const span = high - low || Math.abs(high) || 1;
  const [min, max] = [low === 0 ? 0 : low - MARGIN * span, high + MARGIN * span];
  const decade = 10 ** Math.floor(Math.log10((max - min) / most));
  const step = decade * ([1, 2, 5].find((each) => (max - min) / (each * decade) <= most) ?? 10);
  const ticks = [];
  for (let index = Math.ceil(min / step); index * step <= max; index++) {
    ticks.push(tidy(index * step));
  }
  return { min: tidy(min), max: tidy(max), ticks };
}

function logScale(values: number[], most: number) {
  const { min, max } = logRange(values);
  const [first, last] = [Math.floor(Math.log10(min)), Math.ceil(Math.log10(max))];
  const within = (steps: number[], stride: number) =>
    Array.from({ length: last - first + 1 }, (_, index) => first + index)
      .filter((power) => power % stride === 0)
      .flatMap((power) => steps.map((step) => tidy(step * 10 ** power)))
      .filter((tick) => tick > min * 0.99 && tick < max * 1.01);
  const choices = [within([1, 2, 5], 1), ...[1, 2, 3].map((stride) => within([1], stride))];
  return { min, max, ticks: choices.find(({ length }) => length <= most + 1) ?? within([1], 6) };
}

/** With ticks of our own: pgfplots would print powers of ten, and ticks that run into each other. */
export function valueAxis(axis: "x" | "y", values: number[], log: boolean, most: number): string {
  const { min, max, ticks } = log ? logScale(values, most) : linearScale(values, most);
  const labels = ticks.map((tick) => stacked([tickLabel(tick)]));
  return [
    `${axis}mode=${log ? "log" : "linear"}, ${axis}min=${min}, ${axis}max=${max}`,
    `${axis}tick={${ticks.join(",")}}, ${axis}ticklabels={${labels.join(",")}}`,
  ].join(",\n  ");
}
