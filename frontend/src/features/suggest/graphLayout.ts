/** Places a formula's boxes in rows, each below all that it reads. */
import type { Schemas } from "@/api/types";

export type Box = Schemas["Box"];

export interface Placed extends Box {
  /** Of its centre. */
  x: number;
  y: number;
  width: number;
}

export const BOX_HEIGHT = 22;
const ROW_HEIGHT = 44;
const GAP = 12;
const CHARACTER_WIDTH = 7.3;

export function layOut(boxes: readonly Box[]): { placed: Placed[]; width: number; height: number } {
  const rows: number[] = [];
  for (const { reads } of boxes) rows.push(Math.max(-1, ...reads.map((at) => rows[at] ?? 0)) + 1);
  // Each then moves down to just above its first reader, so that few arrows pass a row.
  for (let at = boxes.length - 2; at >= 0; at--) {
    const readers = rows.filter((_, other) => boxes[other]?.reads.includes(at));
    if (readers.length > 0) rows[at] = Math.min(...readers) - 1;
  }
  const placed = boxes.map((box, at) => ({
    ...box,
    x: 0,
    y: (rows[at] ?? 0) * ROW_HEIGHT + BOX_HEIGHT / 2,
    width: Math.max(28, box.label.length * CHARACTER_WIDTH + 14),
  }));
  let width = 0;
  for (const y of new Set(placed.map((box) => box.y))) {
    const row = placed.filter((box) => box.y === y);
    const rowWidth = row.reduce((sum, box) => sum + box.width + GAP, -GAP);
    let left = -rowWidth / 2;
    for (const box of row) {
      box.x = left + box.width / 2;
      left += box.width + GAP;
    }
    width = Math.max(width, rowWidth);
  }
  return { placed, width, height: Math.max(...rows) * ROW_HEIGHT + BOX_HEIGHT };
}

/** An arrow that passes a row bends out to the side, so that it does not seem to enter a box there. */
export function arrow(from: Placed, to: Placed): string {
  const [top, bottom] = [from.y + BOX_HEIGHT / 2, to.y - BOX_HEIGHT / 2];
  const passes = to.y - from.y > ROW_HEIGHT;
  const bend = passes ? (from.x < to.x ? -1 : 1) * 2 * ROW_HEIGHT : 0;
  const end = to.x + Math.max(-1, Math.min(1, (from.x + bend - to.x) / 60)) * (to.width / 2 - 6);
  return `M ${from.x} ${top} Q ${(from.x + end) / 2 + bend} ${(top + bottom) / 2} ${end} ${bottom}`;
}
