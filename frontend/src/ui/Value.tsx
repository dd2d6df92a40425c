import { Tooltip } from "@mantine/core";
import { type Quantity, spreadText } from "@/analysis/columns";
import { isPending, type Point } from "@/analysis/point";

const faint = { color: "var(--mantine-color-dimmed)" };

/** A number with its spread, or a mark that gives the reason for its absence. */
export function Value({ column, point }: { column: Quantity; point: Point }) {
  const value = column.value(point);
  if (value === null) {
    const why = column.why(point);
    return (
      <Tooltip label={why}>
        <span
          role="img"
          aria-label={`No value: ${why}`}
          tabIndex={0}
          style={{ ...faint, cursor: "help", textDecoration: "underline dotted" }}
        >
          {isPending(point) ? "…" : "n/a"}
        </span>
      </Tooltip>
    );
  }
  const spread = spreadText(column, point);
  return (
    <>
      {column.format(value)}
      {spread && <small style={faint}> {spread}</small>}
    </>
  );
}
