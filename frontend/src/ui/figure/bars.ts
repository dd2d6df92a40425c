import type { BarSeriesOption, EChartsOption, LineSeriesOption } from "echarts";
import { type BarFigure, logRange, type Mark, stackTotals, valueLabel } from "@/analysis/figure";
import { type Canvas, type Drawing, FADED, frame, textWidth } from "./frame";
import { usualHeight, valueAxis, wrap } from "./frame";
import { cycle, seriesStyle } from "./look";
import { BAR_SPACING, whiskers } from "./whiskers";

const hatch = (rotation: number) => ({ dashArrayX: [1, 0], dashArrayY: [2, 5], rotation });
const HATCH_ANGLES = [-Math.PI / 4, Math.PI / 4, 0];

/** Upright while every label has room; on its side, and as tall as it needs, when not. */
function layout(figure: BarFigure, canvas: Canvas) {
  const { look, width } = canvas;
  const lanes = figure.stacked ? 1 : figure.series.length;
  const tops = figure.stacked ? stackTotals(figure) : figure.series.flatMap(({ marks }) => marks);
  const widestValue = Math.max(...tops.map((mark) => textWidth(valueLabel(figure, mark), look)));
  const slot = (width - look.fontSize * 6) / figure.categories.length;
  const below = figure.categories.map((name) => wrap(name, slot - 12, look));
  const upright =
    (slot * 0.78) / lanes > widestValue + 2 &&
    below.every((lines) => lines.length <= 3 && lines.every((l) => textWidth(l, look) < slot - 6));
  if (upright) return { upright, tops, widestValue, names: below, height: usualHeight(canvas) };

  const names = figure.categories.map((name) => wrap(name, width * 0.4, look));
  const lines = Math.max(lanes / 0.78, ...names.map((name) => name.length + 0.4));
  const height = figure.categories.length * lines * (look.fontSize + 4) + look.fontSize * 5;
  return { upright, tops, widestValue, names, height: Math.max(height, look.print ? 0 : 280) };
}

export function drawBars(figure: BarFigure, canvas: Canvas): Drawing {
  const { look, selected } = canvas;
  const { upright, tops, widestValue, names, height } = layout(figure, canvas);
  const { base, grid, top } = frame(
    figure.series.map(({ name }) => name),
    canvas,
  );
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
    // Once the colours run out, hatching is all that tells two series apart.
    const hatched = style >= look.palette.length || (look.print && style % 2 === 1);
    const pattern = hatched ? hatch(cycle(HATCH_ANGLES, style)) : null;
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
        decal: pattern ? { ...pattern, color: "rgba(0, 0, 0, 0.45)" } : undefined,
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
  if (figure.reference !== undefined && bars[0]) {
    bars[0].markLine = {
      silent: true,
      symbol: "none",
      z: 1,
      label: { show: false },
      lineStyle: { color: look.faint, type: "dashed" },
      data: [upright ? { yAxis: figure.reference } : { xAxis: figure.reference }],
    };
  }

  const reach = tops.flatMap((mark) => [mark.y, ...(mark.spread ?? [])]);
  const range = figure.value.log ? logRange(reach) : undefined;
  const value = {
    ...valueAxis(figure.value, look),
    ...(range && { ...range, startValue: range.min }),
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
