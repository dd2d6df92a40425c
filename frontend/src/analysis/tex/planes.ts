import { calloutsOf } from "../callouts";
import { extent, frontPath, type ParallelFigure, type PlaneFigure, whiskersOf } from "../figure";
import { formatNumber } from "../format";
import { tex } from "./escape";
import { coordinates, indices, pair, type Plot, valueAxis } from "./plot";
import { COLUMN_WIDTH, font, LINE_HEIGHT, linesOf, stacked, widthOf } from "./text";

const MARKS = ["*", "square*", "triangle*", "diamond*", "pentagon*"];
const DASHES = ["solid", "dashed", "densely dotted", "dashdotted", "loosely dashed"];
const RING = "only marks, mark=o, mark size=3.6pt";
const SMALL = 5;
const BESIDE_AXIS = 72;
const MOST_TICKS = 16;

function lineStyle({ kind, series }: PlaneFigure, index: number): string {
  const shape = (series[index]?.style ?? index) % MARKS.length;
  const line = kind === "scatter" ? "only marks" : `thick, ${DASHES[shape]}`;
  const mark = kind === "trace" ? "none" : MARKS[shape];
  return `series${index}, ${line}, mark=${mark}, mark options={solid, draw=black, very thin}`;
}

function numberNodes(figure: PlaneFigure, height: number): string[] {
  const room = {
    width: COLUMN_WIDTH - BESIDE_AXIS,
    height,
    lineHeight: SMALL + 1,
    widthOf: (text: string) => widthOf(text, SMALL),
  };
  return calloutsOf(figure, room).map(({ x, y, text, side }) => {
    const options = `${side}=4.5pt, inner sep=0pt, fill=white, font=${font(SMALL)}`;
    return `\\node[${options}] at (axis cs:${x},${y}) {${tex(text)}};`;
  });
}

/** `height` is that of the axis alone. */
export function planePlot(figure: PlaneFigure, height: number): Plot {
  const plot = (style: string, marks: readonly { x: number; y: number }[]) =>
    marks.length ? [`\\addplot[forget plot, ${style}] ${coordinates(marks.map(pair))}`] : [];
  const paths = figure.fronts.map((front) => frontPath(figure, front).map(([x, y]) => ({ x, y })));
  const all = figure.series.flatMap(({ marks }) => marks);
  const flagged = all.filter((mark) => mark.flagged);
  const legend = figure.series.map(({ name }, index): [string, string] => [
    name,
    lineStyle(figure, index),
  ]);
  if (figure.fronts.length) legend.push([figure.frontName ?? "Pareto front", RING]);
  const whiskers = whiskersOf(all);
  const reach = [...all, ...whiskers.flat()];
  const [xs, ys] = [reach.map(({ x }) => x), reach.map(({ y }) => y)];
  return {
    options: [
      `width=\\dimexpr\\linewidth-${BESIDE_AXIS}pt\\relax, height=${height}pt, grid=major`,
      `xlabel={${tex(figure.x.title)}}, ylabel={${tex(figure.y.title)}}`,
      valueAxis("x", xs, figure.x.log, 4),
      valueAxis("y", ys, figure.y.log, 6),
    ],
    body: [
      ...paths.flatMap((path) => (path.length > 1 ? plot("gray, dashed", path) : [])),
      ...whiskers.flatMap((ends) => plot("black, thin", ends)),
      ...figure.series.flatMap(({ marks }, index) => plot(lineStyle(figure, index), marks)),
      ...plot(RING, figure.fronts.flat()),
      ...plot("only marks, mark=text, text mark={\\hspace{9pt}$^\\dagger$}", flagged),
      ...numberNodes(figure, height),
    ],
    legend,
    height: height + 30,
  };
}

function ticksOf(categories: string[] | undefined, range: number[]): [number, string][] {
  if (!categories) return [...new Set(range)].map((value) => [value, formatNumber(value)]);
  const stride = Math.ceil(categories.length / MOST_TICKS);
  return categories.flatMap((name, value) => (value % stride ? [] : [[value, name]]));
}

/** Each axis is scaled to 0..1 and labelled with its own values. Only a flagged line is dotted. */
export function parallelPlot({ axes, series }: ParallelFigure, height: number): Plot {
  const lines = series.flatMap((group) => group.lines);
  const ranges = axes.map((_, axis) => extent(lines.map(({ values }) => values[axis] ?? NaN)));
  const scaled = (value: number, axis: number) => {
    const [low, high] = ranges[axis] ?? [0, 0];
    return high > low ? Number(((value - low) / (high - low)).toFixed(5)) : 0.5;
  };
  const plots = series.flatMap((group, index) =>
    [false, true].flatMap((dotted) => {
      const items = group.lines
        .filter(({ flagged }) => flagged === dotted)
        .map(({ values }) => values.map((value, x) => pair({ x, y: scaled(value, x) })).join(" "));
      const style = `forget plot, series${index}, ${dotted ? "thick, dotted" : "solid"}`;
      return items.length
        ? `\\addplot[${style}] ${coordinates(items.map((item) => `${item} (0,nan)`))}`
        : [];
    }),
  );
  const slot = COLUMN_WIDTH / axes.length;
  const room = Math.max(slot, 36);
  const labels = axes.flatMap(({ categories }, axis) =>
    ticksOf(categories, ranges[axis] ?? []).map(([value, text]) => {
      const options = `font=${font(SMALL)}, align=center, fill=white, inner sep=0.5pt`;
      return `\\node[${options}] at (axis cs:${axis},${scaled(value, axis)}) ${stacked(linesOf(text, room, SMALL))};`;
    }),
  );
  const upright = slot >= 36;
  const titles = axes.map(({ title }) => linesOf(title, upright ? slot : 90));
  const below = upright
    ? Math.max(...titles.map(({ length }) => length * LINE_HEIGHT))
    : Math.max(...titles.flat().map((line) => widthOf(line)));
  return {
    options: [
      `width=\\dimexpr\\linewidth-${Math.ceil(room - slot) + 12}pt\\relax, height=${height}pt, unbounded coords=jump`,
      `xmin=-0.5, xmax=${axes.length - 0.5}, ymin=-0.05, ymax=1.05, ytick=\\empty`,
      "axis line style={draw=none}, xtick style={draw=none}, xmajorgrids, grid style={black}",
      `xtick=${indices(axes.length)}, xticklabels={${titles.map(stacked).join(",")}}`,
      `xticklabel style={${upright ? "align=center" : "align=right, rotate=90, anchor=east"}}`,
    ],
    body: [...plots, ...labels],
    legend: series.map(({ name }, index) => [name, `series${index}, thick`]),
    height: height + below + 10,
  };
}
