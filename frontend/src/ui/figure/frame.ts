/** What all kinds of chart share: legend, axes and margins. */
import type { EChartsOption } from "echarts";
import type { Axis } from "@/analysis/figure";
import { formatNumber } from "@/analysis/format";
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
const LEGEND_GAP = 14;

export function textWidth(text: string, look: Look): number {
  return format.getTextRect(text, `${look.fontSize}px ${look.font}`).width;
}

/** Break at spaces so that no line passes `width`; ECharts itself would cut or overlap. */
export function wrap(text: string, width: number, look: Look): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const line = lines.at(-1);
    if (line !== undefined && textWidth(`${line} ${word}`, look) <= width) {
      lines[lines.length - 1] = `${line} ${word}`;
    } else lines.push(word);
  }
  return lines;
}

export function usualHeight({ look, width }: Canvas): number {
  return look.print ? Math.min(width * 0.62, 380) : Math.max(330, Math.min(width * 0.32, 480));
}

/** The legend, and the height that its wrapped rows take above the plot. */
export function frame(names: string[], { look, width }: Canvas, iconWidth = 22) {
  const shown = names.length > 1;
  let rows = shown ? 1 : 0;
  let used = 0;
  for (const name of shown ? names : []) {
    const entry = iconWidth + 5 + textWidth(name, look) + LEGEND_GAP;
    if (used > 0 && used + entry > width - 8) {
      rows++;
      used = 0;
    }
    used += entry;
  }
  const top = 12 + rows * (look.fontSize + LEGEND_GAP);
  const base: EChartsOption = {
    animation: false,
    backgroundColor: look.print ? look.background : "transparent",
    textStyle: { fontFamily: look.font, fontSize: look.fontSize, color: look.text },
    legend: {
      show: shown,
      data: names,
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

function tick(value: number): string {
  const size = Math.abs(value);
  const short = (scaled: number) => String(Number(scaled.toPrecision(6)));
  if (size >= 1e6) return `${short(value / 1e6)}M`;
  if (size >= 1e4) return `${short(value / 1e3)}k`;
  return size >= 1e3 ? formatNumber(value) : short(value);
}

export function valueAxis(axis: Axis, look: Look) {
  return {
    type: axis.log ? "log" : "value",
    name: axis.title,
    nameLocation: "middle",
    nameGap: look.fontSize * 2.2,
    nameTextStyle: { color: look.text, fontSize: look.fontSize },
    axisLine: { show: look.print, onZero: false, lineStyle: { color: look.faint } },
    axisLabel: { color: look.faint, fontSize: look.fontSize, formatter: tick, hideOverlap: true },
    splitLine: { lineStyle: { color: look.grid } },
    minorSplitLine: { show: axis.log, lineStyle: { color: look.grid, opacity: 0.5 } },
  } as const;
}
