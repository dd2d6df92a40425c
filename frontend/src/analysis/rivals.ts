/** Which points compete, on a front or for the answer to a question. */
import type { Quantity } from "./columns";
import { paretoFront } from "./dominance";
import { count } from "./format";
import { distinct } from "./groups";
import { type Input, isSetting, NEVER_CROSSED } from "./inputs";
import { varying } from "./labels";
import { byPlace, type Place, placesOf } from "./places";
import { isPending, type Point } from "./point";

/** The place of every point of a study. It outlives filters, so that they stay quick. */
export interface Rivalry {
  places: ReadonlyMap<Point, Place>;
  /** The inputs that split the points. */
  inputs: readonly Input[];
  /** Those that would, but across which the user lets points compete. */
  across: readonly Input[];
}

export interface Rivals extends Place {
  /** Those that compete and have every figure that is needed. */
  judged: Point[];
  /** Those that are not done, or have a flag that is an error. */
  passedOver: Point[];
  /** How many lack a figure. */
  unjudged: number;
}

export const mayCross = (input: Input) => isSetting(input) && !NEVER_CROSSED.includes(input.name);

/** A place for each problem under each set of conditions, but for those named in `across`. */
export function rivalryOf(
  points: readonly Point[],
  inputs: readonly Input[],
  acrossNames: readonly string[] = [],
): Rivalry {
  const across = inputs.filter((input) => mayCross(input) && acrossNames.includes(input.name));
  const isCrossed = (name: string) => across.some((input) => input.name === name);
  const splitting = inputs.filter(
    (input) => isSetting(input) && ![input.name, ...input.detail_of].some(isCrossed),
  );
  return { places: placesOf(points, splitting), inputs: splitting, across };
}

const errorsOf = ({ flags }: Point) => flags.filter(({ severity }) => severity === "error");

const competes = (point: Point) => point.status === "done" && errorsOf(point).length === 0;

/** The groups among `points`, and the inputs that tell one group from another. */
export function rivals(points: readonly Point[], rivalry: Rivalry, needed: readonly Quantity[]) {
  const groups = [...byPlace(points, rivalry.places)].map(([{ inputs }, members]): Rivals => {
    const competing = members.filter(competes);
    const judged = competing.filter((point) => needed.every(({ datum }) => datum(point) !== null));
    const passedOver = members.filter((point) => !competes(point));
    return { inputs, judged, passedOver, unjudged: competing.length - judged.length };
  });
  return { groups, apart: varying(groups, rivalry.inputs) };
}

/** From the best on the first objective. */
export function frontOf({ judged }: Rivals, objectives: readonly Quantity[]): Point[] {
  return paretoFront(
    judged,
    objectives.map(({ datum, better }) => ({ value: datum, better: better ?? "lower" })),
  );
}

function causesOf(point: Point): string[] {
  if (isPending(point)) return ["not finished"];
  if (point.status !== "done") return [point.status];
  return errorsOf(point).map(({ title }) => title.toLowerCase());
}

/** Such as `2 points passed over (failed, clock not met)`. */
export function passedOverText(points: readonly Point[]): string {
  const causes = distinct(points.flatMap(causesOf));
  return `${count(points.length, "point")} passed over (${causes.join(", ")})`;
}
