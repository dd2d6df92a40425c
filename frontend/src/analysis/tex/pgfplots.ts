import type { BarFigure, Figure, Mark, ParallelFigure, PlaneFigure } from "../figure";
import { extent, FLAG_MARK, frontPath, logRange, stackTotals, valueLabel } from "../figure";
import { formatNumber } from "../format";
import { tex } from "./escape";

interface Plot {
  options: string[];
  body: string[];
}

const BAR_POINTS = 7;
const MARKS = ["*", "square*", "triangle*", "diamond*", "pentagon*"];
const DASHES = ["solid", "dashed", "densely dotted", "dashdotted", "loosely dashed"];
const PATTERNS = ["", "north east lines", "", "north west lines", "horizontal lines"];

const list = (texts: readonly string[]) => `{${texts.map((text) => `{${tex(text)}}`).join(",")}}`;
const indices = (length: number) => `{${Array.from({ length }, (_, index) => index).join(",")}}`;
const coordinates = (items: string[]) => `coordinates {\n  ${items.join("\n  ")}\n};`;
const pair = ({ x, y }: { x: number; y: number }) => `(${x},${y})`;

/** Left alone, a short log axis is labelled with fractional powers of ten. */
function logAxis(axis: "x" | "y", values: number[], headroom = 1): string {
  const { min, max } = logRange(values.flatMap((value) => [value, value * headroom]));
  const range = `${axis}mode=log, ${axis}min=${min}, ${axis}max=${max}`;
  if (max / min > 100) return range;
  const decade = 10 ** Math.floor(Math.log10(min));
  const ticks = [1, 2, 5, 10, 20, 50, 100, 200, 500]
    .map((step) => Number((step * decade).toPrecision(1)))
    .filter((tick) => tick > min * 0.99 && tick < max * 1.01);
  const labels = ticks.map((tick) => (tick < 1000 ? String(tick) : `${tick / 1000}k`));
  return `${range}, ${axis}tick={${ticks.join(",")}}, ${axis}ticklabels=${list(labels)}`;
}

function barRange(reach: number[], log: boolean): string {
  if (log) return `${logAxis("x", reach, 1.8)}, log origin=infty`;
  const [lowest] = extent(reach);
  return lowest >= 0 ? "xmin=0, enlarge x limits={upper, value=0.2}" : "enlarge x limits=0.2";
}

function bars(figure: BarFigure): Plot {
  const { categories, series, stacked, value } = figure;
  const lanes = stacked ? 1 : series.length;
  const plots = series.map(({ marks }, index) => {
    // Stacks need every category in every series. The zeros draw nothing.
    const byCategory = new Map(marks.map((mark) => [mark.x, mark]));
    const drawn = stacked
      ? categories.map((_, x): Mark => byCategory.get(x) ?? { id: 0, x, y: 0 })
      : marks;
    const items = drawn.map((mark) => {
      const { x, y, spread, flagged } = mark;
      // The value goes to the right of the bar's end, where a whisker or a negative bar would cover it.
      const dagger = flagged ? FLAG_MARK : "";
      const label = spread || y < 0 ? dagger : valueLabel(figure, mark);
      const whisker = spread ? ` += (${spread[1] - y},0) -= (${y - spread[0]},0)` : "";
      return `(${y},${x})${whisker} [{${stacked ? "" : tex(label)}}]`;
    });
    const pattern = PATTERNS[index % PATTERNS.length];
    const style = [`fill=series${index}`, "draw=black"];
    if (!stacked) style.push(`bar shift=${((lanes - 1) / 2 - index) * BAR_POINTS}pt`);
    if (pattern) style.push(`postaction={pattern=${pattern}}`);
    if (marks.some((mark) => mark.spread)) style.push("error bars/.cd, x dir=both, x explicit");
    return `\\addplot[${style.join(", ")}] ${coordinates(items)}`;
  });
  const flagged = new Set(
    stacked ? stackTotals(figure).flatMap((m) => (m.flagged ? [m.x] : [])) : [],
  );
  const reach = series.flatMap(({ marks }) =>
    marks.flatMap(({ y, spread }) => [y, ...(spread ?? [])]),
  );
  return {
    options: [
      stacked ? "xbar stacked" : "xbar=0pt",
      `bar width=${BAR_POINTS}pt, y=${(lanes + 1) * BAR_POINTS}pt, area legend, ytick style={draw=none}`,
      `y dir=reverse, ymin=-0.6, ymax=${categories.length - 0.4}`,
      `ytick=${indices(categories.length)}`,
      `yticklabels=${list(categories.map((name, x) => name + (flagged.has(x) ? FLAG_MARK : "")))}`,
      `xlabel={${tex(value.title)}}, xmajorgrids`,
      categories.some((name) => name.length > 10)
        ? "scale only axis, width=0.6\\linewidth, yticklabel style={text width=0.32\\linewidth, align=right}"
        : "scale only axis, width=0.78\\linewidth",
      "point meta=explicit symbolic",
      ...(stacked
        ? []
        : [
            "nodes near coords, nodes near coords align={anchor=west}, node near coord style={font=\\tiny}",
          ]),
      barRange(reach, value.log),
    ],
    body: plots,
  };
}

function plane(figure: PlaneFigure): Plot {
  const body = figure.series.map(({ marks }, index) => {
    const line =
      figure.kind === "scatter" ? "only marks" : `thick, ${DASHES[index % DASHES.length]}`;
    const mark = figure.kind === "trace" ? "none" : MARKS[index % MARKS.length];
    const style = `series${index}, ${line}, mark=${mark}, mark options={solid, draw=black, very thin}`;
    return `\\addplot[${style}] ${coordinates(marks.map(pair))}`;
  });
  for (const front of figure.fronts) {
    const path = frontPath(figure, front).map(([x, y]) => pair({ x, y }));
    if (path.length > 1) body.push(`\\addplot[gray, dashed, forget plot] ${coordinates(path)}`);
  }
  const extra = (style: string, marks: Mark[]) =>
    marks.length ? [`\\addplot[only marks, ${style}] ${coordinates(marks.map(pair))}`] : [];
  const all = figure.series.flatMap(({ marks }) => marks);
  const flagged = all.filter((mark) => mark.flagged);
  body.push(
    ...extra("mark=o, mark size=3.6pt", figure.fronts.flat()),
    ...extra("forget plot, mark=text, text mark={\\hspace{9pt}$^\\dagger$}", flagged),
  );
  return {
    options: [
      "width=\\linewidth, height=0.72\\linewidth, grid=major",
      `xlabel={${tex(figure.x.title)}}, ylabel={${tex(figure.y.title)}}`,
      ...(figure.x.log
        ? [
            logAxis(
              "x",
              all.map(({ x }) => x),
            ),
          ]
        : []),
      ...(figure.y.log
        ? [
            logAxis(
              "y",
              all.map(({ y }) => y),
            ),
          ]
        : []),
    ],
    body,
  };
}

/** Each axis is scaled to 0..1 and labelled with its own values. */
function parallel({ axes, series }: ParallelFigure): Plot {
  const lines = series.flatMap((group) => group.lines);
  const ranges = axes.map((_, axis) => extent(lines.map(({ values }) => values[axis] ?? NaN)));
  const scaled = (value: number, axis: number) => {
    const [low, high] = ranges[axis] ?? [0, 0];
    return high > low ? Number(((value - low) / (high - low)).toFixed(5)) : 0.5;
  };
  const plots = series.map((group, index) => {
    const items = group.lines.map(
      ({ values }) =>
        `${values.map((value, x) => pair({ x, y: scaled(value, x) })).join(" ")} (0,nan)`,
    );
    return `\\addplot[series${index}, ${DASHES[index % DASHES.length]}] ${coordinates(items)}`;
  });
  const labels = axes.flatMap(({ categories }, axis) => {
    const ticks: [number, string][] = categories
      ? categories.map((name, value) => [value, name])
      : (ranges[axis] ?? []).map((value) => [value, formatNumber(value)]);
    return ticks.map(
      ([value, text]) =>
        `\\node[font=\\tiny, fill=white, inner sep=1pt] at (axis cs:${axis},${scaled(value, axis)}) {${tex(text)}};`,
    );
  });
  return {
    options: [
      "width=\\linewidth, height=0.72\\linewidth, unbounded coords=jump, clip=false",
      "ytick=\\empty, axis line style={draw=none}, xmajorgrids, grid style={black}",
      `xtick=${indices(axes.length)}, xticklabels=${list(axes.map(({ title }) => title))}`,
      "xticklabel style={rotate=35, anchor=north east}",
    ],
    body: [...plots, ...labels],
  };
}

function plotOf(figure: Figure): Plot {
  if (figure.kind === "bars") return bars(figure);
  return figure.kind === "parallel" ? parallel(figure) : plane(figure);
}

/** A figure environment with the data inline, at full precision. */
export function pgfplots(figure: Figure, palette: readonly string[]): string {
  const plot = plotOf(figure);
  const names = figure.series.map(({ name }) => name);
  const colours = figure.series.map(({ style }, index) => {
    const hex = palette[(style ?? index) % palette.length] ?? "#000000";
    return `\\definecolor{series${index}}{HTML}{${hex.slice(1).toUpperCase()}}`;
  });
  if ("fronts" in figure && figure.fronts.length) names.push("Pareto front");
  const longest = Math.max(...names.map((name) => name.length));
  const oneRow = names.join("").length + 6 * names.length <= 62;
  const options = [
    "grid style={black!15}",
    ...plot.options,
    "font=\\scriptsize, legend cell align=left",
    `legend columns=${oneRow ? -1 : Math.max(1, Math.floor(56 / (longest + 6)))}`,
    "legend style={at={(1,1)}, anchor=south east, yshift=8pt, draw=none}",
  ];
  const lines = [
    "% Needs \\usepackage{pgfplots} \\pgfplotsset{compat=1.16} \\usetikzlibrary{patterns}",
    "\\begin{figure}",
    "\\centering",
    ...colours,
    "\\begin{tikzpicture}",
    `\\begin{axis}[\n  ${options.join(",\n  ")}\n]`,
    ...plot.body,
    ...(names.length > 1 ? names.map((name) => `\\addlegendentry{${tex(name)}}`) : []),
    "\\end{axis}",
    "\\end{tikzpicture}",
    `\\caption{${tex([`${figure.title}.`, ...figure.notes].join(" "))}}`,
    "\\end{figure}",
  ];
  return `${lines.join("\n")}\n`;
}
