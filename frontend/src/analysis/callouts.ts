/** Where the numbers of a scatter's marks stand. One printed over another would read as a third. */
import { extent, type Mark, type PlaneFigure } from "./figure";

export interface Callout {
  x: number;
  y: number;
  text: string;
  side: "left" | "right";
}

/** The size of the plot and of the callouts' text, in any one unit. */
export interface Room {
  width: number;
  height: number;
  lineHeight: number;
  widthOf: (text: string) => number;
}

interface Box {
  left: number;
  right: number;
  middle: number;
}

interface Spot extends Box {
  mark: Mark;
}

const MOST_LISTED = 4;
/** An axis runs on to round numbers, so the marks may fill only this much of it. */
const FILLED = 0.7;

function scaleOf(values: readonly number[], log: boolean, length: number) {
  const along = (value: number) => (log ? Math.log(value) : value);
  const [low, high] = extent(values.map(along));
  return (value: number) =>
    FILLED * length * (high > low ? (along(value) - low) / (high - low) : 0.5);
}

function textOf(spots: readonly Spot[]): string {
  if (spots.length > MOST_LISTED) return `${spots.length} points`;
  return spots.map(({ mark }) => mark.label).join(" ");
}

/** Marks that touch share a callout, which lists them from the top. One that has no room is left out. */
export function calloutsOf({ series, x, y }: PlaneFigure, room: Room): Callout[] {
  const marks = series.flatMap((each) => each.marks);
  if (!marks.some(({ label }) => label)) return [];
  const across = scaleOf(
    marks.map((mark) => mark.x),
    x.log,
    room.width,
  );
  const up = scaleOf(
    marks.map((mark) => mark.y),
    y.log,
    room.height,
  );
  const radius = room.lineHeight / 2;
  const spots = marks
    .map((mark) => ({
      mark,
      left: across(mark.x) - radius,
      right: across(mark.x) + radius,
      middle: up(mark.y),
    }))
    .sort((a, b) => b.middle - a.middle);
  const touches = (a: Box) => (b: Box) =>
    a.left < b.right && b.left < a.right && Math.abs(a.middle - b.middle) < room.lineHeight;

  const groups: [Spot, ...Spot[]][] = [];
  for (const spot of spots.filter(({ mark }) => mark.label)) {
    const group = groups.find(([first]) => touches(spot)(first));
    if (group) group.push(spot);
    else groups.push([spot]);
  }

  const taken: Box[] = [];
  return groups.flatMap((group) => {
    const [{ mark, left, right, middle }] = group;
    const text = textOf(group);
    // With a gap at the far end, so that it does not seem to belong to a mark there.
    const width = room.widthOf(text) + 2 * room.lineHeight;
    const sides = [
      { side: "right", left: right, right: right + width, middle },
      { side: "left", left: left - width, right: left, middle },
    ] as const;
    const inTheWay = [...taken, ...spots.filter((spot) => !group.includes(spot))];
    const isInside = (box: Box) => box.left >= 0 && box.right <= FILLED * room.width;
    const box = sides.find((each) => isInside(each) && !inTheWay.some(touches(each)));
    if (!box) return [];
    taken.push(box);
    return { x: mark.x, y: mark.y, text, side: box.side };
  });
}
