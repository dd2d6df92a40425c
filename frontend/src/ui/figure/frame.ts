/** What all kinds of chart share: legend, axes and margins. */
import type { EChartsOption } from "echarts";
import { type Axis, type Figure, hasLegend } from "@/analysis/figure";
import { tickLabel } from "@/analysis/format";
import { wrapText } from "@/analysis/wrap";
import { format } from "./echarts";
import type { Look } from "./look";

export interface Canvas {
  look: Look;
  width: number;
  selected: ReadonlySet<number>;
}

export interface Drawing {
  option: EChartsOption;
  height: number;
}

export const FADED = 0.22;
const LEGEND_GAP = 10;

export function textWidth(text: string, look: Look): number {
  return format.getTextRect(text, `${look.fontSize}px ${look.font}`).width;
}

/** ECharts itself would cut text, or let it overlap. */
export function wrap(text: string, width: number, look: Look): string[] {
  return wrapText(text, width, (line) => textWidth(line, look));
}

export function usualHeight({ look, width }: Canvas): number {
  return look.print ? Math.min(width * 0.62, 380) : Math.max(330, Math.min(width * 0.32, 480));
}

/** The legend, and the height that its wrapped rows take above the plot. */
export function frame(figure: Figure, { look, width }: Canvas, more: string[] = []) {
  const names = [...(hasLegend(figure) ? figure.series.map(({ name }) => name) : []), ...more];
  const iconWidth = figure.kind === "scatter" ? 12 : 22;
  const linesOf = (name: string) => wrap(name, width - iconWidth - 20, look);
  const rows: { used: number; lines: number }[] = [];
  for (const lines of names.map(linesOf)) {
    const entry = iconWidth + 5 + Math.max(...lines.map((line) => textWidth(line, look)));
    const row = rows.at(-1);
    if (row && row.used + entry <= width - 8) {
      row.used += entry + LEGEND_GAP;
      row.lines = Math.max(row.lines, lines.length);
    } else rows.push({ used: entry + LEGEND_GAP, lines: lines.length });
  }
  const top = rows.reduce((sum, { lines }) => sum + lines * look.fontSize + LEGEND_GAP + 1, 12);
  const base: EChartsOption = {
    animation: false,
    backgroundColor: look.print ? look.background : "transparent",
    textStyle: { fontFamily: look.font, fontSize: look.fontSize, color: look.text },
    legend: {
      show: names.length > 0,
      data: names,
      formatter: (name) => linesOf(name).join("\n"),
      width: width - 8,
      top: 2,
      left: 4,
      padding: 0,
      itemGap: LEGEND_GAP,
      itemWidth: iconWidth,
      itemHeight: look.fontSize - 1,
      // Hiding a series here would make the screen differ from its exports. Filters do that job.
      selectedMode: false,
      itemStyle: { borderWidth: look.print ? 0.6 : "auto" },
      textStyle: { color: look.text, fontSize: look.fontSize },
    },
  };
  const grid = {
    top,
    left: 4,
    right: 14,
    bottom: 4,
    outerBoundsMode: "same",
    outerBoundsContain: "all",
  } as const;
  return { base, grid, top };
}

export function valueAxis(axis: Axis, look: Look) {
  return {
    type: axis.log ? "log" : "value",
    name: axis.title,
    nameLocation: "middle",
    nameGap: look.fontSize * 2.2,
    nameTextStyle: { color: look.text, fontSize: look.fontSize },
    axisLine: { show: look.print, onZero: false, lineStyle: { color: look.faint } },
    axisLabel: {
      color: look.faint,
      fontSize: look.fontSize,
      formatter: tickLabel,
      hideOverlap: true,
    },
    splitLine: { lineStyle: { color: look.grid } },
    minorSplitLine: { show: axis.log, lineStyle: { color: look.grid, opacity: 0.5 } },
  } as const;
}
