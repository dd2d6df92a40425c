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

export function placesOf(points: readonly Point[], inputs: readonly Input[]): Map<Point, Place> {
  const groups = [...groupBy(points, keyer(inputs)).values()].map((members) => {
    const values: Record<string, string> = {};
    for (const { name } of inputs) {
      const value = members[0].inputs[name];
      if (value) values[name] = value;
    }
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
