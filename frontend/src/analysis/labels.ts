/** Which inputs name a point: those that tell it from the others, and those that all share. */
import { distinct } from "./groups";
import { type Input, isSetting, type Values, withoutDetails } from "./inputs";

/** A point, or a group of points. */
interface Described {
  inputs: Values;
}

export function valuesOf(items: readonly Described[], { name }: Input): string[] {
  return distinct(items.map(({ inputs }) => inputs[name] ?? ""));
}

/** The inputs on which some items are unequal, if only because one has no value. */
export function unequal(items: readonly Described[], inputs: readonly Input[]): Input[] {
  const first = items[0]?.inputs ?? {};
  return inputs.filter(({ name }) => items.some((item) => item.inputs[name] !== first[name]));
}

function varies(items: readonly Described[], { name, only_with }: Input): boolean {
  const applicable = only_with ? items.filter(({ inputs }) => inputs[name]) : items;
  const first = applicable[0]?.inputs[name];
  return applicable.some(({ inputs }) => inputs[name] !== first);
}

/** All that sets any of these items apart. */
export function varying(items: readonly Described[], inputs: readonly Input[]): Input[] {
  return withoutDetails(inputs.filter((input) => varies(items, input)));
}

/** The inputs that each split the items further, given those before them and `known`. */
export function splitting(
  items: readonly Described[],
  inputs: readonly Input[],
  known: readonly Input[],
): Input[] {
  if (inputs.length === 0) return [];
  const classes = new Float64Array(items.length);
  let count = 1;
  const splits = ({ name }: Input) => {
    const values = new Map<string | undefined, number>();
    const refined = new Map<number, number>();
    items.forEach((item, index) => {
      const value = item.inputs[name];
      if (!values.has(value)) values.set(value, values.size);
      const pair = (classes[index] ?? 0) * items.length + (values.get(value) ?? 0);
      if (!refined.has(pair)) refined.set(pair, refined.size);
      classes[index] = refined.get(pair) ?? 0;
    });
    const finer = refined.size > count;
    count = refined.size;
    return finer;
  };
  known.forEach(splits);
  return inputs.filter((input) => count < items.length && splits(input));
}

/**
 * What a label must tell, beside the `known` inputs that are shown elsewhere. Every problem,
 * condition, algorithm and piece of hardware that varies is told, even if it changes together with
 * another. Firmware that only follows from the rest of the design is left out.
 */
export function telling(
  items: readonly Described[],
  inputs: readonly Input[],
  known: readonly Input[] = [],
): Input[] {
  const open = varying(items, distinct([...inputs, ...known])).filter(
    (input) => !known.includes(input),
  );
  const told = open.filter(({ role, layer }) => role !== "extent" && layer !== "firmware");
  const design = [...known, ...told].filter(({ role }) => role === "design");
  const firmware = open.filter(({ layer }) => layer === "firmware");
  told.push(...splitting(items, firmware, design));
  const extents = open.filter(({ role }) => role === "extent");
  told.push(...splitting(items, extents, [...known, ...told]));
  return open.filter((input) => told.includes(input));
}

/** The firmware's own name. Tables, filters and captions give it even where it tells nothing apart. */
export const namesFirmware = ({ name }: Input) => name === "implementation";

/** Whether a value is more than a setting that was left alone. */
function isWorthStating(input: Input, values: Values): boolean {
  if (input.role === "extent" || input.detail_of.length > 0) return false;
  if (input.only_with && !(input.usual && values[input.name])) return false;
  if (input.layer === "firmware") return namesFirmware(input);
  return !isSetting(input) || (values[input.name] ?? "") !== input.usual;
}

/** What a reader needs to know of items that all share it. `varied` is what varies in their study. */
export function shared(
  items: readonly Described[],
  inputs: readonly Input[],
  varied: readonly Input[] = [],
): Input[] {
  const [first] = items;
  if (!first) return [];
  const stated = inputs.filter(
    (input) => varied.includes(input) || isWorthStating(input, first.inputs),
  );
  const apart = unequal(items, stated);
  return stated.filter((input) => !apart.includes(input));
}

export function keyOf(values: Values, inputs: readonly Input[]): string {
  return inputs.map(({ name }) => values[name] ?? "").join("\n");
}

const knownKeys = new Map<string, WeakMap<Described, string>>();

/** Gives equal text to items that agree on `inputs`. It remembers, as every filter asks again. */
export function keyer(inputs: readonly Input[]): (item: Described) => string {
  const names = inputs.map(({ name }) => name).join();
  if (inputs.length <= 1) return (item) => item.inputs[names] ?? "";
  const known = knownKeys.get(names) ?? new WeakMap<Described, string>();
  knownKeys.set(names, known);
  return (item) => {
    let key = known.get(item);
    if (key === undefined) {
      key = keyOf(item.inputs, inputs);
      known.set(item, key);
    }
    return key;
  };
}
