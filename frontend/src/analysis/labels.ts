/** Which inputs name a point: those that tell it from the others, and those that all share. */
import { distinct } from "./groups";
import { type Input, phraseOf, type Values, withoutDetails } from "./inputs";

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
function splitting(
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

/** As `zbkb-xascon` is, or `rv32i` on a core without extensions. */
function isNamedAfterCore({ inputs }: Described): boolean {
  return inputs.implementation === (inputs.extensions?.replaceAll("+", "-") ?? "rv32i");
}

/**
 * What a label must tell, beside the `known` inputs that are shown elsewhere: all that varies, even
 * if it changes together with another. Firmware that only repeats the name of the core is left out.
 * So are the versions of uploads and how much was measured, unless nothing else tells two items apart.
 */
export function telling(
  items: readonly Described[],
  inputs: readonly Input[],
  known: readonly Input[] = [],
): Input[] {
  const varied = varying(items, distinct([...inputs, ...known]));
  const repeatsCore = (input: Input) => namesFirmware(input) && items.every(isNamedAfterCore);
  const open = varied.filter((input) => !known.includes(input) && !repeatsCore(input));
  const lastResorts = open.filter(({ name, role }) => role === "extent" || name === "uploads");
  const told = open.filter((input) => !lastResorts.includes(input));
  told.push(...splitting(items, lastResorts, [...known, ...told]));
  return open.filter((input) => told.includes(input));
}

const namesFirmware = ({ name }: Input) => name === "implementation";

/** The value that items have, where an input applies to only some of them. */
function valueAmong(items: readonly Described[], { name, only_with }: Input): string {
  return (only_with ? items.find(({ inputs }) => inputs[name]) : items[0])?.inputs[name] ?? "";
}

/** What a reader needs to know of items that all share it: `also`, and all that was not left alone. */
export function shared(
  items: readonly Described[],
  inputs: readonly Input[],
  also: readonly Input[] = [],
): Input[] {
  if (items.length === 0) return [];
  const isWorthStating = (input: Input) => {
    if (input.role === "extent" || input.detail_of.length > 0) return false;
    return input.name === "extensions" || valueAmong(items, input) !== input.usual;
  };
  const stated = inputs.filter((input) => also.includes(input) || isWorthStating(input));
  return withoutDetails(stated.filter((input) => !varies(items, input)));
}

/** Those inputs in words. One that applies to only some of the items says for what it holds. */
export function sharedText(
  items: readonly Described[],
  inputs: readonly Input[],
  also: readonly Input[] = [],
): string {
  const phrases = shared(items, inputs, also).map((input) => {
    const value = valueAmong(items, input);
    const phrase = phraseOf(input, { [input.name]: value });
    const isPartial = input.only_with && items.some((item) => !item.inputs[input.name]);
    return phrase && isPartial ? `${phrase} (for ${input.only_with})` : phrase;
  });
  return distinct(phrases.filter(Boolean)).join(" · ");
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
