/** Lists of numbers as people type them: "16,32,64", "0 to 64 by 8", "16 to 1024 times 2". */
import type { Span } from "@/api/types";

export type Size = number | Span;

const RANGE =
  /^(\d+)\s*(?:to|\.\.|-|–)\s*(\d+)(?:\s*(?:(?:by|step|\+)\s*(\d+)|(?:times|x|×|\*)\s*(\d+)))?$/i;
const MOST_WRITTEN_OUT = 1000;

const isPowerOfTwo = (digits: string) => Number.isInteger(Math.log2(Number(digits)));

/** `1,024` and `1 500` may each be one number or two. `64,128` and `16,32,64` are lists. */
function refuseThousands(text: string): void {
  for (const [run] of text.matchAll(/(?<![.\d])\d+(?:[,\s]\d+)+/g)) {
    const groups = run.split(/\D/);
    const hasPadding = groups.slice(1).some((group) => /^0\d/.test(group));
    const isAmbiguous = /^\d{1,2}\D\d{3}$/.test(run) && !groups.every(isPowerOfTwo);
    if (hasPadding || isAmbiguous) {
      throw new Error(
        `"${run}" could be one number or several. Write thousands with no comma or space, and a list as 16, 64.`,
      );
    }
  }
}

function spanOf(item: string): Span | undefined {
  const [, start, stop, step, factor] =
    RANGE.exec(item)?.map((digits) => digits && Number(digits)) ?? [];
  if (typeof start !== "number" || typeof stop !== "number") return undefined;
  if (stop < start) throw new Error(`"${item}" stops before it starts.`);
  if (step === 0) throw new Error(`"${item}" needs a step of at least 1.`);
  if (typeof factor === "number" && (factor < 2 || start === 0)) {
    throw new Error(`"${item}" needs a start above 0, and a factor of at least 2.`);
  }
  return { start, stop, step: step || null, factor: factor || null };
}

function parseList(text: string, number: RegExp, noun: string): Size[] {
  refuseThousands(text);
  const items = text.split(/[,;]/).map((item) => item.trim());
  return items.filter(Boolean).flatMap((item): Size[] => {
    const words = item.split(/\s+/);
    const span = spanOf(item);
    if (span) return [span];
    if (words.every((word) => number.test(word))) return words.map(Number);
    throw new Error(`"${item}" is neither ${noun} nor a range such as 16 to 256 by 16.`);
  });
}

export const parseSizes = (text: string) => parseList(text, /^\d{1,15}$/, "a whole number");

export function parseDecimals(text: string): Size[] {
  const [pair] = /(?<![\d.]|\d,)\d+,\d+(?![\d.]|,\d)/.exec(text) ?? [];
  if (pair) {
    throw new Error(
      `"${pair}" could be one number or two. Write decimals with a point, and put a space after each comma of a list.`,
    );
  }
  return parseList(text, /^\d{1,15}(\.\d+)?$/, "a number");
}

/** For the values of a parameter, which may be negative, and which a study file gives one by one. */
export function parseIntegers(text: string): number[] {
  return writtenOut(parseList(text, /^-?\d{1,15}$/, "a whole number"));
}

export function writtenOut(sizes: readonly Size[]): number[] {
  return sizes.flatMap((size) => {
    if (typeof size === "number") return [size];
    const { start, stop, step, factor } = size;
    const values = [];
    for (let value = start; value <= stop; value = factor ? value * factor : value + (step ?? 1)) {
      if (values.push(value) > MOST_WRITTEN_OUT) {
        throw new Error(`"${formatSpan(size)}" has more than ${MOST_WRITTEN_OUT} values.`);
      }
    }
    return values;
  });
}

function formatSpan({ start, stop, step, factor }: Span): string {
  const range = `${start} to ${stop}`;
  if (factor) return `${range} times ${factor}`;
  return step ? `${range} by ${step}` : range;
}

export function formatSizes(sizes: readonly (Size | string | boolean)[]): string {
  return sizes
    .map((size) => (typeof size === "object" ? formatSpan(size) : String(size)))
    .join(", ");
}
