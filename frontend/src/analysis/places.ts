/** Which points do the same job under the same conditions. */
import { groupBy } from "./groups";
import type { Input, Values } from "./inputs";
import { keyer, keyOf } from "./labels";
import type { Point } from "./point";

/** Values on the inputs that split points into groups. Points in one place get the same object. */
export interface Place {
  inputs: Values;
}

/**
 * Fills in the inputs that do not apply, such as the memory of a point that has only cycles. Each
 * takes the first value that it has in a place which is otherwise the same.
 */
function settle(places: Record<string, string>[], inputs: readonly Input[]): void {
  const always = inputs.filter(({ only_with }) => !only_with);
  const optional = inputs.filter(({ only_with }) => only_with);
  if (optional.length === 0) return;
  for (const alike of groupBy(places, (place) => keyOf(place, always)).values()) {
    for (const { name } of optional) {
      const first = alike.find((place) => place[name])?.[name];
      if (first) for (const place of alike) place[name] ??= first;
    }
  }
}

const DEFAULT_SRAM_KIB = "16";

const hasGrown = ({ inputs }: Point) => inputs.sram_grown === "true";

/** Firmware that outgrows the default SRAM pays for a larger one, but keeps its rivals. */
function joinGrownMemories(values: Record<string, string>, point: Point): void {
  if (!values.sram_kib || !(hasGrown(point) || values.sram_kib === DEFAULT_SRAM_KIB)) return;
  values.sram_kib = `${DEFAULT_SRAM_KIB}+`;
  delete values.memory_read_fj_per_bit;
  delete values.memory_write_fj_per_bit;
}

export function placesOf(points: readonly Point[], inputs: readonly Input[]): Map<Point, Place> {
  const someHaveGrown = points.some(hasGrown);
  const key = keyer(inputs);
  const alike = groupBy(points, someHaveGrown ? (point) => `${hasGrown(point)}${key(point)}` : key);
  const groups = [...alike.values()].map((members) => {
    const values: Record<string, string> = {};
    for (const { name } of inputs) {
      const value = members[0].inputs[name];
      if (value) values[name] = value;
    }
    if (someHaveGrown) joinGrownMemories(values, members[0]);
    return { members, values };
  });
  settle(
    groups.map(({ values }) => values),
    inputs,
  );

  const places = new Map<Point, Place>();
  for (const same of groupBy(groups, ({ values }) => keyOf(values, inputs)).values()) {
    const place = { inputs: same[0].values };
    for (const { members } of same) for (const point of members) places.set(point, place);
  }
  return places;
}

/** The points of each place, in the order in which the places first appear. */
export function byPlace(points: readonly Point[], places: ReadonlyMap<Point, Place>) {
  const nowhere: Place = { inputs: {} };
  return groupBy(points, (point) => places.get(point) ?? nowhere);
}
