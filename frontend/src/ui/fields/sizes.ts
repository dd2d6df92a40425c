/** Lists of numbers as people type them: "16, 64", "0 to 64 by 8", "16 to 1024 times 2". */
import type { Span } from "@/api/types";

export type Size = number | Span;

const RANGE =
  /^(\d+)\s*(?:to|\.\.|-|–)\s*(\d+)(?:\s*(?:(?:by|step|\+)\s*(\d+)|(?:times|x|×|\*)\s*(\d+)))?$/i;

function items(text: string): string[] {
  if (/(^|\D)\d{1,2},\d{3}(?!\d)/.test(text)) {
    throw new Error("Write thousands without a comma, and put a space after each comma of a list.");
  }
  return text
    .split(/[,;]/)
    .map((item) => item.trim())
    .filter(Boolean);
}

export function parseSizes(text: string): Size[] {
  return items(text).flatMap((item): Size[] => {
    if (/^[\d\s]+$/.test(item)) return item.split(/\s+/).map(Number);
    const [, start, stop, step, factor] = RANGE.exec(item) ?? [];
    if (!start)
      throw new Error(`"${item}" is neither a whole number nor a range such as 16 to 256 by 16.`);
    return [
      {
        start: Number(start),
        stop: Number(stop),
        step: step ? Number(step) : null,
        factor: factor ? Number(factor) : null,
      },
    ];
  });
}

export function parseNumbers(text: string): number[] {
  if (/\d,\d/.test(text))
    throw new Error("Write decimals with a point, and put a space after each comma of a list.");
  return items(text).map((item) => {
    if (!/^\d+(\.\d+)?$/.test(item)) throw new Error(`"${item}" is not a number.`);
    return Number(item);
  });
}

function formatSpan({ start, stop, step, factor }: Span): string {
  const range = `${start} to ${stop}`;
  if (factor) return `${range} times ${factor}`;
  return step ? `${range} by ${step}` : range;
}

export function formatSizes(sizes: readonly Size[]): string {
  return sizes
    .map((size) => (typeof size === "number" ? String(size) : formatSpan(size)))
    .join(", ");
}
