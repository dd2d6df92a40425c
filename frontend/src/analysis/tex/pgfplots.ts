/** A figure for LaTeX, with its data inline. It fits a column of a paper, in parts if it must. */
import { type Figure, hasLegend, headingOf } from "../figure";
import { partsOf } from "../figures/parts";
import { barPlot } from "./bars";
import { tex } from "./escape";
import { parallelPlot, planePlot } from "./planes";
import type { Plot } from "./plot";
import { COLUMN_WIDTH, font, FONT_SIZE, LINE_HEIGHT, linesOf, stacked, widthOf } from "./text";

/** In points. The standard classes have 550. */
const PAGE_HEIGHT = 530;
const [LOWEST_PLANE, HIGHEST_PLANE] = [120, 180];
const LEGEND_IMAGE = 28;
const LONGEST_CAPTION = 400;

function plotOf(figure: Figure, height: number): Plot {
  if (figure.kind === "bars") return barPlot(figure);
  return figure.kind === "parallel" ? parallelPlot(figure, height) : planePlot(figure, height);
}

function legendOf(figure: Figure, { legend }: Plot) {
  const shown = legend.slice(hasLegend(figure) ? 0 : figure.series.length);
  const names = shown.map(([name]) => linesOf(name, COLUMN_WIDTH - LEGEND_IMAGE - 20));
  const widest = Math.max(0, ...names.flat().map((line) => widthOf(line)));
  const columns = Math.max(1, Math.floor((COLUMN_WIDTH - 20) / (widest + LEGEND_IMAGE)));
  const height = names.reduce((sum, { length }) => sum + length * LINE_HEIGHT + 3, 0) / columns;
  const body = shown.map(
    ([, image], index) =>
      `\\addlegendimage{${image}}\\addlegendentry${stacked(names[index] ?? [])}`,
  );
  return { columns, height: height + 20, body };
}

/** Many notes would fill the page at the caption's size, and go under it in small type. */
function captionOf(figure: Figure) {
  const [heading, notes] = [`${headingOf(figure)}.`, figure.notes.join(" ")];
  const isShort = heading.length + notes.length <= LONGEST_CAPTION;
  const caption = isShort ? `${heading} ${notes}`.trim() : heading;
  const small = isShort ? "" : notes;
  const body = [`\\caption{${tex(caption)}}`];
  if (small) body.push(`{${font(FONT_SIZE)}\\raggedright ${tex(small)}\\par}`);
  const captionLines = linesOf(caption, COLUMN_WIDTH, 9).length + 2;
  return { body, height: 12 * captionLines + LINE_HEIGHT * linesOf(small, COLUMN_WIDTH).length };
}

function layOut(figure: Figure) {
  const lowest = plotOf(figure, LOWEST_PLANE);
  const [legend, caption] = [legendOf(figure, lowest), captionOf(figure)];
  const height = lowest.height + legend.height + caption.height;
  const spare = Math.max(0, Math.floor(PAGE_HEIGHT - height));
  const plot = plotOf(figure, Math.min(HIGHEST_PLANE, LOWEST_PLANE + spare));
  return { plot, legend, caption, height };
}

function environment(figure: Figure, palette: readonly string[]): string[] {
  const { plot, legend, caption } = layOut(figure);
  const colours = figure.series.map(({ style }, index) => {
    const hex = palette[(style ?? index) % palette.length] ?? "#000000";
    return `\\definecolor{series${index}}{HTML}{${hex.slice(1).toUpperCase()}}`;
  });
  const options = [
    `font=${font(FONT_SIZE)}, scale only axis, scaled ticks=false, clip=false, grid style={black!15}`,
    ...plot.options,
    `legend columns=${legend.columns}, legend cell align=left`,
    "legend style={at={(1,1)}, anchor=south east, yshift=6pt, draw=none, inner sep=0pt, cells={align=left}}",
  ];
  return [
    "\\begin{figure}",
    "\\centering\\setlength{\\emergencystretch}{4em}",
    ...colours,
    "\\begin{tikzpicture}",
    `\\begin{axis}[\n  ${options.join(",\n  ")}\n]`,
    ...plot.body,
    ...legend.body,
    "\\end{axis}",
    "\\end{tikzpicture}",
    ...caption.body,
    "\\end{figure}",
  ];
}

export function pgfplots(figure: Figure, palette: readonly string[]): string {
  const parts = partsOf(figure, (part) => layOut(part).height, PAGE_HEIGHT);
  const lines = [
    "% Needs \\usepackage{pgfplots} \\pgfplotsset{compat=1.16} \\usetikzlibrary{patterns}",
    // LaTeX holds only so many floats before it must print them.
    ...parts.flatMap((part, index) => [
      ...(index > 0 && index % 12 === 0 ? ["\\clearpage"] : []),
      ...environment(part, palette),
    ]),
  ];
  return `${lines.join("\n")}\n`;
}
