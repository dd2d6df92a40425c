import type { BarSeriesOption, EChartsOption, LineSeriesOption } from "echarts";
import {
  type BarFigure,
  hatchOf,
  logRange,
  type Mark,
  reachOf,
  stackTotals,
  valueLabel,
} from "@/analysis/figure";
import { type Canvas, type Drawing, FADED, frame, textWidth } from "./frame";
import { usualHeight, valueAxis, wrap } from "./frame";
import { seriesStyle } from "./look";
import { BAR_SPACING, whiskers } from "./whiskers";

const HATCH_ANGLES = [undefined, Math.PI / 4, -Math.PI / 4, 0, Math.PI / 2];
const hatch = (rotation: number) => ({
  dashArrayX: [1, 0],
  dashArrayY: [2, 5],
  rotation,
  color: "rgba(0, 0, 0, 0.45)",
});

/** Upright while every label has room; on its side, and as tall as it needs, when not. */
function layout(figure: BarFigure, canvas: Canvas) {
  const { look, width } = canvas;
  const lanes = figure.stacked ? 1 : figure.series.length;
  const tops = figure.stacked ? stackTotals(figure) : figure.series.flatMap(({ marks }) => marks);
  const widestValue = Math.max(...tops.map((mark) => textWidth(valueLabel(figure, mark), look)));
  const slot = (width - look.fontSize * 6) / figure.categories.length;
  const longestWord = (name: string) =>
    Math.max(...name.split(" ").map((word) => textWidth(word, look)));
  const below = figure.categories.map((name) =>
    wrap(name, Math.max(slot - 12, longestWord(name)), look),
  );
  const upright =
    !figure.reach &&
    (slot * 0.78) / lanes > widestValue + 2 &&
    below.every((lines) => lines.length <= 3 && lines.every((l) => textWidth(l, look) < slot - 6));
  if (upright) return { upright, tops, widestValue, names: below, height: usualHeight(canvas) };

  const names = figure.categories.map((name) => wrap(name, width * 0.4, look));
  const lines = Math.max(lanes / 0.78, ...names.map((name) => name.length + 0.4));
  const height = figure.categories.length * lines * (look.fontSize + 4) + look.fontSize * 5;
  return { upright, tops, widestValue, names, height: Math.max(height, look.print ? 0 : 280) };
}

function sharedRange([low = 0, high = 0]: number[]) {
  const step = 10 ** Math.floor(Math.log10(Math.max(-low, high) || 1)) / 2;
  return {
    min: Math.min(0, step * Math.floor((1.2 * low) / step)),
    max: Math.max(0, step * Math.ceil(high / step)),
  };
}

export function drawBars(figure: BarFigure, canvas: Canvas): Drawing {
  const { look, selected } = canvas;
  const { upright, tops, widestValue, names, height } = layout(figure, canvas);
  const { base, grid, top } = frame(figure, canvas);
  const at = (category: number, value: number) => (upright ? [category, value] : [value, category]);
  const side = (value: number) => {
    if (upright) return value < 0 ? "bottom" : "top";
    return value < 0 ? "left" : "right";
  };
  const label = (mark: Mark) =>
    ({
      show: true,
      position: side(mark.y),
      formatter: () => valueLabel(figure, mark),
      color: look.text,
      backgroundColor: look.background,
      fontSize: look.fontSize - 1,
    }) as const;

  const bars = figure.series.map((series, index): BarSeriesOption => {
    const style = series.style ?? index;
    const angle = HATCH_ANGLES[hatchOf(style, look.print)];
    return {
      type: "bar",
      name: series.name,
      stack: figure.stacked ? "total" : undefined,
      ...BAR_SPACING,
      itemStyle: {
        color: seriesStyle(look, style).color,
        borderColor: look.print ? look.text : look.background,
        borderWidth: look.print || figure.stacked ? 0.6 : 0,
        borderRadius: look.print || figure.stacked ? 0 : 2,
        decal: angle === undefined ? undefined : hatch(angle),
      },
      data: series.marks.map((mark) => ({
        value: [...at(mark.x, mark.y), mark.id],
        label: figure.stacked || mark.spread ? undefined : label(mark),
        itemStyle: { opacity: selected.size && !selected.has(mark.id) ? FADED : 1 },
      })),
    };
  });

  const totals: LineSeriesOption = {
    type: "line",
    id: "totals",
    silent: true,
    lineStyle: { opacity: 0 },
    symbolSize: 0.01,
    showAllSymbol: true,
    data: tops.map((mark) => ({ value: at(mark.x, mark.y), label: label(mark) })),
  };
  const carrier = bars.find(({ data }) => data?.length);
  if (figure.reference !== undefined && carrier) {
    carrier.markLine = {
      silent: true,
      symbol: "none",
      z: 1,
      label: { show: false },
      lineStyle: { color: look.faint, type: "dashed" },
      data: [upright ? { yAxis: figure.reference } : { xAxis: figure.reference }],
    };
  }

  const reach = reachOf(figure);
  const range = figure.value.log ? logRange(reach) : undefined;
  const value = {
    ...valueAxis(figure.value, look),
    ...(range && { ...range, startValue: range.min }),
    // The parts of one figure share a scale.
    ...(figure.reach && !range && sharedRange(figure.reach)),
    boundaryGap: [reach.some((end) => end < 0) ? "16%" : 0, "4%"],
  } as EChartsOption["xAxis"] & EChartsOption["yAxis"];
  const category = {
    type: "category" as const,
    data: names.map((lines) => lines.join("\n")),
    inverse: !upright,
    axisTick: { show: false },
    axisLine: { onZero: false, lineStyle: { color: look.faint } },
    axisLabel: {
      interval: 0,
      color: look.text,
      fontSize: look.fontSize,
      lineHeight: look.fontSize + 3,
    },
  };
  const room = upright ? { top: top + look.fontSize } : { right: widestValue + 10 };
  return {
    height: height + top,
    option: {
      ...base,
      grid: { ...grid, ...room },
      xAxis: upright ? category : value,
      yAxis: upright ? value : category,
      series: [...bars, ...(figure.stacked ? [totals] : whiskers(figure, upright, look))],
    },
  };
}
