/** How much room text takes in LaTeX, in points. The figures are Computer Modern's, rounded up. */
import { wrapText } from "../wrap";
import { tex } from "./escape";

export const FONT_SIZE = 7;
export const LINE_HEIGHT = 8;
/** The narrowest column that a figure is planned for. */
export const COLUMN_WIDTH = 225;

export const font = (size: number) => `\\fontsize{${size}}{${size + 1}}\\selectfont`;

function emsOf(character: string): number {
  if (" .,:;!|'()[]/-iljtfr·".includes(character)) return 0.42;
  if ("mwMW%@#&+−×=<>…".includes(character)) return 0.98;
  const written = tex(character);
  if (written.startsWith("(U+")) return widthOf(written, 1);
  return /\p{Lu}/u.test(character) ? 0.84 : 0.58;
}

export function widthOf(text: string, size = FONT_SIZE): number {
  return size * Array.from(text).reduce((sum, character) => sum + emsOf(character), 0);
}

export function linesOf(text: string, width: number, size = FONT_SIZE): string[] {
  return wrapText(text.replace(/\s+/g, " "), width, (line) => widthOf(line, size));
}

/** For a node whose `align` is set. The braces keep commas from splitting a list of them. */
export const stacked = (lines: readonly string[]) => `{${lines.map(tex).join("\\\\")}}`;
