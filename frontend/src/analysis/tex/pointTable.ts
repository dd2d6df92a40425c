import { type Column, spreadText } from "../columns";
import { FLAG_MARK } from "../figure";
import { flagNotes } from "../figures/scene";
import { distinct } from "../groups";
import type { Point } from "../point";
import type { TextTable } from "./booktabs";

/** The table as it is on screen, with flags and missing values explained beneath it. */
export function pointTable(
  caption: string,
  points: readonly Point[],
  columns: readonly Column[],
): TextTable {
  const reasons: string[] = [];
  let spread = false;
  const cell = (point: Point, column: Column) => {
    if (column.kind === "input") return column.text(point);
    const value = column.value(point);
    if (value === null) {
      reasons.push(`– ${column.title}: ${column.why(point).split("\n")[0]}`);
      return "–";
    }
    spread ||= column.spread(point) !== null;
    return `${column.format(value)} ${spreadText(column, point)}`.trim();
  };
  const rows = points.map((point) =>
    columns.map(
      (column, index) => cell(point, column) + (index === 0 && point.flags.length ? FLAG_MARK : ""),
    ),
  );
  return {
    caption,
    columns: columns.map((column) => ({
      title: column.title,
      unit: column.kind === "input" ? "" : column.unit,
      numeric: column.kind !== "input",
    })),
    rows,
    notes: [
      ...flagNotes(points),
      ...(spread ? ["Ranges in brackets span the repeated syntheses."] : []),
      ...distinct(reasons),
    ],
  };
}
