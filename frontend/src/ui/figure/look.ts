/** Colours, shapes and sizes of a chart, for the two themes and for print. */

export interface Look {
  palette: readonly string[];
  text: string;
  faint: string;
  grid: string;
  background: string;
  font: string;
  fontSize: number;
  /** Print adds hatching, and drops everything that needs a pointer. */
  print: boolean;
}

// Hues after Paul Tol's colour-blind-safe schemes, ordered so that neighbours also differ in grey.
const ON_WHITE = [
  "#1b4f9c",
  "#ddaa33",
  "#bb5566",
  "#88ccee",
  "#117733",
  "#ee99aa",
  "#3b2a6b",
  "#8c939d",
];
const ON_BLACK = [
  "#5590e0",
  "#f2cf6b",
  "#cf6679",
  "#b5e3f7",
  "#35a066",
  "#f7bcc8",
  "#8a72d6",
  "#bfc5ce",
];

const screen = { font: "'Inter Variable', system-ui, sans-serif", fontSize: 12, print: false };

export const LIGHT: Look = {
  ...screen,
  palette: ON_WHITE,
  text: "#1a2230",
  faint: "#586273",
  grid: "#e6e9ef",
  background: "#ffffff",
};

export const DARK: Look = {
  ...screen,
  palette: ON_BLACK,
  text: "#dde2ea",
  faint: "#a0a9b8",
  grid: "#2d3441",
  background: "#1a1f28",
};

/** Laid out at two units a point, so this is 7 pt type. */
export const PRINT: Look = {
  palette: ON_WHITE,
  text: "#000000",
  faint: "#000000",
  grid: "#dddddd",
  background: "#ffffff",
  font: "Arimo, Helvetica, Arial, sans-serif",
  fontSize: 14,
  print: true,
};

const SYMBOLS = ["circle", "rect", "triangle", "diamond", "path://M0 0h10L5 10z"];
const DASHES = [[], [7, 3], [2, 3], [9, 3, 2, 3], [12, 5]];

export function cycle<T>(items: readonly T[], index: number): T {
  return items[index % items.length] as T;
}

/** Five shapes against eight colours keep forty series apart. */
export function seriesStyle(look: Look, index: number) {
  const dash = cycle(DASHES, index);
  return {
    color: cycle(look.palette, index),
    symbol: cycle(SYMBOLS, index),
    dash: dash.length ? dash : ("solid" as const),
  };
}
