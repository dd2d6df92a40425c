import { useId } from "react";
import { arrow, type Box, BOX_HEIGHT, layOut } from "./graphLayout";

const MARGIN_X = 40;
const LINE = "var(--mantine-color-dimmed)";

export function FormulaGraph({ boxes, label }: { boxes: readonly Box[]; label: string }) {
  const head = useId();
  const { placed, width, height } = layOut([...boxes, { label: "rd", reads: [boxes.length - 1] }]);
  const whole = width + 2 * MARGIN_X;
  return (
    <svg
      role="img"
      aria-label={label}
      viewBox={`${-whole / 2} -1 ${whole} ${height + 2}`}
      width={whole}
      style={{ display: "block", maxWidth: "100%", margin: "0 auto" }}
      fontFamily="var(--mantine-font-family-monospace)"
      fontSize={12}
    >
      <marker
        id={head}
        viewBox="0 0 6 6"
        refX={6}
        refY={3}
        markerWidth={6}
        markerHeight={6}
        orient="auto"
      >
        <path d="M 0 0 L 6 3 L 0 6 z" fill={LINE} />
      </marker>
      {placed.flatMap((to, at) =>
        to.reads.map((read, place) => {
          const from = placed[read];
          const drawn = from && arrow(from, to);
          return (
            <path
              key={`${at} ${place}`}
              d={drawn}
              fill="none"
              stroke={LINE}
              markerEnd={`url(#${head})`}
            />
          );
        }),
      )}
      {placed.map(({ x, y, width, label, reads }, at) => {
        const isRegister = reads.length === 0 || at === boxes.length;
        return (
          <g key={at}>
            <rect
              x={x - width / 2}
              y={y - BOX_HEIGHT / 2}
              width={width}
              height={BOX_HEIGHT}
              rx={isRegister ? BOX_HEIGHT / 2 : 4}
              fill="var(--mantine-color-body)"
              stroke={isRegister ? LINE : "var(--mantine-primary-color-filled)"}
            />
            <text x={x} y={y} textAnchor="middle" dominantBaseline="central" fill="currentColor">
              {label}
            </text>
          </g>
        );
      })}
    </svg>
  );
}
