import type { ParallelSeriesOption } from "echarts";
import type { ParallelFigure } from "@/analysis/figure";
import { formatNumber } from "@/analysis/format";
import { zrUtil } from "./echarts";
import { type Canvas, type Drawing, frame, textWidth, usualHeight, wrap } from "./frame";
import { seriesStyle } from "./look";

/** More lines than this are drawn over several frames, so that the page keeps answering. */
const LINES_A_FRAME = 300;
const MOST_CATEGORIES = 40;

function opacityAmong(lines: number): number {
  if (lines > 1000) return 0.12;
  return lines > 60 ? 0.45 : 0.85;
}

export function drawParallel(figure: ParallelFigure, canvas: Canvas): Drawing {
  const { look, width, selected } = canvas;
  const { base, top } = frame(figure, canvas);
  const lines = figure.series.reduce((sum, series) => sum + series.lines.length, 0);
  const slot = width / figure.axes.length;
  const longest = (texts: string[]) => Math.max(...texts.map((text) => textWidth(text, look)));
  const names = figure.axes.map(({ title }) => title);
  // Rather than break a word, the titles stand on end.
  const onEnd = longest(names.flatMap((name) => name.split(" "))) > slot * 0.85;
  const titles = names.map((name) => (onEnd ? [name] : wrap(name, slot * 0.85, look)));
  const titleHeight = onEnd
    ? longest(names)
    : Math.max(...titles.map((title) => title.length)) * (look.fontSize + 2);
  const halfTitle = (index: number) =>
    (onEnd ? look.fontSize : longest(titles.at(index) ?? [])) / 2 + 6;
  const fitted = (text: string) => wrap(text, Math.max(slot - 12, 4 * look.fontSize), look);
  const lastLabels = figure.axes.at(-1)?.categories?.flatMap(fitted) ?? ["00,000,000"];
  const mostCategories = Math.max(...figure.axes.map((axis) => axis.categories?.length ?? 0));
  const opacity = opacityAmong(lines);

  const series = figure.series.map((group, index): ParallelSeriesOption => ({
    type: "parallel",
    name: group.name,
    progressive: Math.ceil(LINES_A_FRAME / figure.series.length),
    progressiveThreshold: look.print || lines <= LINES_A_FRAME ? Infinity : 0,
    inactiveOpacity: 0.04,
    activeOpacity: 1,
    lineStyle: {
      color: seriesStyle(look, group.style ?? index).color,
      width: lines > 1000 ? 1 : 1.6,
      opacity: selected.size ? 0.06 : opacity,
    },
    emphasis: { lineStyle: { width: 3, opacity: 1 } },
    data: group.lines.map(({ id, values, flagged }) => {
      const value = [...values, id];
      if (!flagged && !selected.has(id)) return value;
      const chosen = selected.has(id) && { opacity: 1, width: 2 };
      return { value, lineStyle: { ...chosen, ...(flagged && { type: [1, 3] }) } };
    }),
  }));

  // Otherwise ECharts copies every line, more than once, before it draws the first.
  for (const { data } of series) zrUtil.setAsPrimitive(data);

  const axisLabel = {
    color: look.text,
    fontSize: look.fontSize - 1,
    lineHeight: look.fontSize + 1,
    backgroundColor: `${look.background}e6`,
    padding: [0, 2],
  };
  return {
    height:
      Math.max(usualHeight(canvas), Math.min(mostCategories, MOST_CATEGORIES) * 18) +
      top +
      titleHeight,
    option: {
      ...base,
      parallel: {
        top: top + titleHeight + 12,
        bottom: 14,
        left: halfTitle(0),
        right: Math.max(halfTitle(-1), ...lastLabels.map((text) => textWidth(text, look) + 14)),
      },
      parallelAxis: figure.axes.map(({ categories }, dim) => ({
        dim,
        id: `axis-${dim}`,
        name: titles[dim]?.join("\n"),
        z: 20,
        nameGap: 14,
        nameRotate: onEnd ? 90 : 0,
        nameTextStyle: { color: look.text, fontSize: look.fontSize },
        axisLine: { lineStyle: { color: look.faint } },
        realtime: false,
        areaSelectStyle: { color: look.faint, borderColor: look.faint },
        ...(categories
          ? {
              type: "category",
              data: categories,
              axisLabel: {
                ...axisLabel,
                interval: categories.length > MOST_CATEGORIES ? "auto" : 0,
                formatter: (text: string) => fitted(text).join("\n"),
              },
            }
          : { type: "value", scale: true, axisLabel: { ...axisLabel, formatter: formatNumber } }),
      })),
      series,
    } as Drawing["option"],
  };
}
