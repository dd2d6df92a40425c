/** The inputs of points as the catalog declares them: their roles, and how they read in a label. */
import type { Catalog, Schemas } from "@/api/types";
import { naturalOrder } from "./format";
import { distinct } from "./groups";

export const PARAMETER = "set.";
export const OPTION = "option.";

/** A point's inputs as text, by name. One that is not there is empty. */
export type Values = Readonly<Record<string, string>>;

type Declaration = Schemas["Input"];
export type Declared = Catalog["inputs"];

export interface Input extends Declaration {
  /** It is the extensions, or a parameter of one. */
  ofExtensions: boolean;
}

/** The declarations that stand for the parameters of extensions and the options of firmware. */
export const PATTERNS: Readonly<Record<string, string>> = {
  parameters: PARAMETER,
  options: OPTION,
};

/** Where studies share a table, a point's study tells it apart, but is no difference of substance. */
export const STUDY: Input = {
  name: "study",
  title: "Study",
  role: "extent",
  layer: null,
  phrase: "{}",
  phrases: {},
  texts: {},
  none: "none",
  absent: "",
  usual: "",
  only_with: null,
  detail_of: [],
  ofExtensions: false,
};

/** No front spans these, and no ratio of area, timing or energy, whatever a user chooses. */
export const NEVER_CROSSED = ["technology", "library_version", "method", "method_version"];

/** Every input that describes these points, in display order. */
export function inputsOf(points: readonly { inputs: Values }[], declared: Declared): Input[] {
  const used = new Set<string>();
  for (const point of points) for (const name in point.inputs) used.add(name);
  const undeclared = [...used].filter((name) => !(name in declared)).sort(naturalOrder);

  const inputs = Object.values(declared).flatMap((input): Input[] => {
    const prefix = PATTERNS[input.name];
    if (!prefix) return [{ ...input, ofExtensions: input.name === "extensions" }];
    return undeclared
      .filter((name) => name.startsWith(prefix))
      .map((name) => {
        const title = name.slice(prefix.length);
        return { ...input, name, title, phrase: `${title}={}`, ofExtensions: prefix === PARAMETER };
      });
  });
  return [...inputs, STUDY].filter(({ name }) => used.has(name) || name === "extensions");
}

/** The job that is done and its circumstances: what no default ratio or front crosses. */
export const isSetting = ({ role }: Input) => role === "problem" || role === "condition";

/** Less each input that only spells out another of them. */
export function withoutDetails(inputs: readonly Input[]): Input[] {
  const names = new Set(inputs.map(({ name }) => name));
  return inputs.filter(({ detail_of }) => !detail_of.some((name) => names.has(name)));
}

export function differ(input: Input, first: Values, second: Values): boolean {
  const [a, b] = [first[input.name] ?? "", second[input.name] ?? ""];
  if (input.role === "extent" || (input.only_with && !(a && b))) return false;
  return a !== b;
}

/** All that sets two points apart, but for how much was measured. */
export function differing(inputs: readonly Input[], first: Values, second: Values): Input[] {
  return withoutDetails(inputs.filter((input) => differ(input, first, second)));
}

/** A value under its column's heading. */
export function textOf(input: Input, values: Values): string {
  const value = values[input.name] ?? "";
  return (Object.hasOwn(input.texts, value) && input.texts[value]) || value || input.none;
}

/** A value with no heading to explain it. It is empty where there is nothing to say. */
export function phraseOf({ name, phrase, phrases }: Input, values: Values): string {
  const value = values[name] ?? "";
  if (Object.hasOwn(phrases, value)) return phrases[value] ?? "";
  return value && phrase.replaceAll("{}", () => value);
}

/** Firmware is often named after its extension, or an upload after its algorithm: that is said once. */
export function labelOf(values: Values, inputs: readonly Input[]): string {
  return distinct(inputs.map((input) => phraseOf(input, values)).filter(Boolean)).join(" · ");
}

/** Like a label, but it says something for each input, since each is a difference. */
export function contrastOf(values: Values, inputs: readonly Input[]): string {
  return inputs
    .map((input) => phraseOf(input, values) || `${input.title}: ${textOf(input, values)}`)
    .join(" · ");
}

const LIST = new Intl.ListFormat("en-GB");

export function titlesOf(inputs: readonly Input[]): string {
  return LIST.format(inputs.map(({ title }) => title));
}
