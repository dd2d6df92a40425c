/** What the pointer does on a chart: tooltips, clicks and dragging out a selection. */
import type { EChartsOption } from "echarts";
import type { Figure } from "@/analysis/figure";
import type { EChartsType } from "./echarts";
import type { Look } from "./look";

export interface Tip {
  title: string;
  rows: [string, string][];
  warnings: string[];
}

export interface Handlers {
  describe?: (id: number, series: string) => Tip | undefined;
  onOpen?: (id: number) => void;
  onToggle?: (id: number) => void;
  onSelect?: (ids: number[]) => void;
}

type Interval = [number, number];

function idOf(value: unknown): number {
  return Array.isArray(value) ? Number(value.at(-1)) : NaN;
}

function element(tag: string, style: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag);
  node.style.cssText = style;
  node.append(...children);
  return node;
}

/** Built from text nodes: ECharts would read a returned string as HTML. */
function tipElement({ title, rows, warnings }: Tip): HTMLElement {
  const row = "display:flex;justify-content:space-between;gap:20px";
  const tip = element(
    "div",
    "max-width:340px;white-space:normal;overflow-wrap:anywhere;line-height:1.5",
    element("b", "", title),
    ...rows.map(([name, value]) =>
      element("div", row, element("span", "opacity:.8", name), element("b", "", value)),
    ),
    ...warnings.map((text) =>
      element("div", "color:var(--mantine-color-yellow-light-color)", text),
    ),
  );
  tip.role = "tooltip";
  return tip;
}

export function pointerOption(figure: Figure, look: Look, handlers: Handlers): EChartsOption {
  const formatter = (params: unknown) => {
    const { value, seriesName } = [params].flat()[0] as { value: unknown; seriesName: string };
    const tip = handlers.describe?.(idOf(value), seriesName);
    return tip ? tipElement(tip) : "";
  };
  return {
    tooltip: {
      trigger: figure.kind === "trace" ? "axis" : "item",
      confine: true,
      transitionDuration: 0,
      backgroundColor: look.background,
      borderColor: look.grid,
      textStyle: { color: look.text, fontSize: look.fontSize, fontFamily: look.font },
      formatter,
    },
    ...(canBrush(figure, handlers) && {
      brush: {
        xAxisIndex: 0,
        seriesIndex: [],
        brushStyle: { color: "rgba(90, 140, 220, 0.15)", borderColor: look.faint, borderWidth: 1 },
      },
    }),
  };
}

export function canBrush(figure: Figure, handlers: Handlers): boolean {
  return Boolean(handlers.onSelect) && (figure.kind === "scatter" || figure.kind === "lines");
}

const within = (value: number, [low, high]: Interval) => low <= value && value <= high;

export function listen(chart: EChartsType, now: () => { figure: Figure; handlers: Handlers }) {
  chart.on("click", ({ value, event }) => {
    const { onOpen, onToggle } = now().handlers;
    const keys = event?.event as MouseEvent | undefined;
    const id = idOf(value);
    if (Number.isNaN(id)) return;
    if (keys?.shiftKey || keys?.ctrlKey || keys?.metaKey) onToggle?.(id);
    else onOpen?.(id);
  });

  chart.on("brushEnd", (event) => {
    const { figure, handlers } = now();
    const range = (event as { areas: { coordRange: [Interval, Interval] }[] }).areas[0]?.coordRange;
    if (!range || figure.kind === "parallel") return;
    chart.dispatchAction({ type: "brush", areas: [] });
    const marks = figure.series.flatMap((series) => series.marks);
    const inside = marks.filter(({ x, y }) => within(x, range[0]) && within(y, range[1]));
    handlers.onSelect?.(inside.map(({ id }) => id));
  });

  chart.on("axisareaselected", (event) => {
    const { figure, handlers } = now();
    const { parallelAxisId, intervals } = event as {
      parallelAxisId: string;
      intervals: Interval[];
    };
    if (figure.kind !== "parallel" || intervals.length === 0) return;
    const axes = chart.getOption().parallelAxis as { id: string }[];
    const axis = axes.findIndex(({ id }) => id === parallelAxisId);
    const inside = figure.series
      .flatMap((series) => series.lines)
      .filter(({ values }) => intervals.some((range) => within(values[axis] ?? NaN, range)));
    handlers.onSelect?.(inside.map(({ id }) => id));
  });
}
