import { type BarFigure, hatchOf, type Mark, reachOf, stackTotals, valueLabel } from "../figure";
import { tex } from "./escape";
import { coordinates, indices, type Plot, valueAxis } from "./plot";
import { COLUMN_WIDTH, font, LINE_HEIGHT, linesOf, stacked as lines, widthOf } from "./text";

const BAR = 7;
const WIDEST_LABEL = 110;
const VALUE_SIZE = 5;
const PATTERNS = ["", "north east lines", "north west lines", "horizontal lines", "vertical lines"];

function fillOf(figure: BarFigure, index: number): string {
  const pattern = PATTERNS[hatchOf(figure.series[index]?.style ?? index, true)];
  const fill = `fill=series${index}, draw=black`;
  return pattern ? `${fill}, postaction={pattern=${pattern}}` : fill;
}

/** To the right of the bar, of its whisker, or for a negative bar of zero. */
function valueNode(figure: BarFigure, mark: Mark, shift: number): string {
  const end = Math.max(mark.y, mark.spread?.[1] ?? mark.y, figure.value.log ? mark.y : 0);
  const options = `anchor=west, inner sep=1.5pt, yshift=${shift}pt, font=${font(VALUE_SIZE)}`;
  return `\\node[${options}] at (axis cs:${end},${mark.x}) {${tex(valueLabel(figure, mark))}};`;
}

export function barPlot(figure: BarFigure): Plot {
  const { categories, series, stacked, value, reference } = figure;
  const lanes = stacked ? 1 : series.length;
  const shiftOf = (index: number) => (stacked ? 0 : ((lanes - 1) / 2 - index) * BAR);
  const plots = series.flatMap(({ marks }, index) => {
    if (marks.length === 0) return [];
    // Stacks need every category in every series. The zeros draw nothing.
    const byCategory = new Map(marks.map((mark) => [mark.x, mark]));
    const drawn = stacked
      ? categories.map((_, x): Mark => byCategory.get(x) ?? { id: 0, x, y: 0 })
      : marks;
    const items = drawn.map(({ x, y, spread }) => {
      const whisker = spread ? ` += (${spread[1] - y},0) -= (${y - spread[0]},0)` : "";
      return `(${y},${x})${whisker}`;
    });
    const style = ["forget plot", fillOf(figure, index)];
    if (!stacked) style.push(`bar shift=${shiftOf(index)}pt`);
    if (marks.some((mark) => mark.spread)) style.push("error bars/.cd, x dir=both, x explicit");
    return `\\addplot[${style.join(", ")}] ${coordinates(items)}`;
  });
  const tops = stacked ? [stackTotals(figure)] : series.map(({ marks }) => marks);
  const nodes = tops.flatMap((marks, lane) =>
    marks.map((mark) => valueNode(figure, mark, shiftOf(lane))),
  );
  const line = `\\draw[dashed] (axis cs:${reference},-0.5) -- (axis cs:${reference},${categories.length - 0.5});`;

  const labels = categories.map((name) => linesOf(name, WIDEST_LABEL));
  const left = Math.max(...labels.flat().map((text) => widthOf(text)));
  const right = Math.max(
    ...tops.flat().map((mark) => widthOf(valueLabel(figure, mark), VALUE_SIZE)),
  );
  const row = Math.max((lanes + 1) * BAR, ...labels.map(({ length }) => length * LINE_HEIGHT + 3));
  const margins = Math.ceil(left + Math.max(right, 20) + 12);
  const title = linesOf(value.title, COLUMN_WIDTH - margins + 20);
  const reach = reachOf(figure);
  return {
    options: [
      stacked ? "xbar stacked" : "xbar=0pt",
      `bar width=${BAR}pt, y=${row}pt, ytick style={draw=none}, xmajorgrids, axis lines*=left`,
      `width=\\dimexpr\\linewidth-${margins}pt\\relax`,
      `y dir=reverse, ymin=-0.5, ymax=${categories.length - 0.5}, ytick=${indices(categories.length)}`,
      `yticklabels={${labels.map(lines).join(",")}}, yticklabel style={align=right}`,
      `xlabel=${lines(title)}, xlabel style={align=center}`,
      value.log
        ? `${valueAxis("x", reach, true, 2)}, log origin=infty`
        : valueAxis("x", [0, ...reach], false, 3),
    ],
    body: [...plots, ...(reference === undefined ? [] : [line]), ...nodes],
    legend: series.map(({ name }, index) => [name, `area legend, ${fillOf(figure, index)}`]),
    height: categories.length * row + 22 + title.length * LINE_HEIGHT,
  };
}
