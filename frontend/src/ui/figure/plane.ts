import type { LineSeriesOption, ScatterSeriesOption } from "echarts";
import { calloutsOf } from "@/analysis/callouts";
import {
  COLOURS,
  CROWD,
  frontPath,
  logRange,
  type Mark,
  type PlaneFigure,
  whiskersOf,
} from "@/analysis/figure";
import {
  type Canvas,
  type Drawing,
  FADED,
  frame,
  textWidth,
  usualHeight,
  valueAxis,
} from "./frame";
import { seriesStyle } from "./look";

const FLAGGED = "† Flagged";
const DAGGER = "path://M4 0h2v4h4v2H6v10H4V6H0V4h4z";
const FRONT = "Pareto front";

/** Above this many they are squares under four pixels, which ECharts fills without a path. */
const SWARM = 2000;
const MOST_STAIRCASES = 40;

/** ECharts copies lists of lists several times over, and takes a typed array as it is. */
function dataOf(marks: readonly Mark[]) {
  if (marks.length <= CROWD) return { data: marks.map(({ x, y, id }) => [x, y, id]) };
  const flat = new Float64Array(3 * marks.length);
  marks.forEach(({ x, y, id }, index) => {
    flat[3 * index] = x;
    flat[3 * index + 1] = y;
    flat[3 * index + 2] = id;
  });
  return { data: flat as never, dimensions: ["x", "y", "id"], encode: { x: 0, y: 1 } };
}

function markSize({ kind }: PlaneFigure, crowded: boolean, swarm: boolean): number {
  if (swarm) return 3.9;
  if (crowded) return 5;
  return kind === "scatter" ? 11 : 8;
}

function lineWidth({ kind }: PlaneFigure, swarm: boolean): number {
  if (kind === "trace") return 1.4;
  return swarm ? 1 : 2;
}

/** The marks' numbers, as the labels of marks that are not seen. */
function numberSeries(figure: PlaneFigure, canvas: Canvas, size: number): ScatterSeriesOption[] {
  const { look } = canvas;
  const callouts = calloutsOf(figure, {
    width: canvas.width - 6 * look.fontSize,
    height: usualHeight(canvas) - 4 * look.fontSize,
    lineHeight: look.fontSize - 1,
    widthOf: (text) => textWidth(text, look),
  });
  if (callouts.length === 0) return [];
  const data = callouts.map(({ x, y, text, side }) => ({
    value: [x, y],
    label: { position: side, formatter: text },
  }));
  return [
    {
      type: "scatter",
      id: "numbers",
      silent: true,
      z: 1.5,
      symbolSize: size,
      itemStyle: { color: "transparent", opacity: 1 },
      label: {
        show: true,
        color: look.text,
        backgroundColor: look.background,
        fontSize: look.fontSize - 2,
        distance: 6,
      },
      data,
    },
  ];
}

export function drawPlane(figure: PlaneFigure, canvas: Canvas): Drawing {
  const { look, selected } = canvas;
  const all = figure.series.flatMap(({ marks }) => marks);
  const crowded = all.length > CROWD;
  const swarm = all.length > SWARM && !look.print;
  const size = markSize(figure, crowded, swarm);
  const usualOpacity = crowded ? 0.75 : 1;
  const opacity = selected.size ? FADED : usualOpacity;
  const { frontName = FRONT } = figure;
  const whiskers = whiskersOf(all);
  const reach = [...all, ...whiskers.flat()];
  const flagged = all.filter((mark) => mark.flagged);
  const { base, grid, top } = frame(figure, canvas, [
    ...(flagged.length > CROWD ? [FLAGGED] : []),
    ...(figure.fronts.length ? [frontName] : []),
  ]);
  const dots = { type: "scatter", large: crowded, largeThreshold: 0, progressive: 0 } as const;

  const series = figure.series.flatMap(({ name, style, marks }, index) => {
    const { color, symbol, dash } = seriesStyle(look, style ?? index);
    const itemStyle = { color, opacity, borderColor: look.text, borderWidth: look.print ? 0.6 : 0 };
    // A symbol given as a path takes minutes to repeat in a crowd.
    const shape = swarm || (crowded && symbol.startsWith("path:")) ? "rect" : symbol;
    const common = { name, symbol: shape, symbolSize: size, itemStyle };
    const main: ScatterSeriesOption | LineSeriesOption =
      figure.kind === "scatter"
        ? { ...common, ...dots, ...dataOf(marks) }
        : {
            ...common,
            ...dataOf(marks),
            type: "line",
            showSymbol: figure.kind === "lines" && !crowded,
            showAllSymbol: true,
            lineStyle: {
              color,
              opacity,
              type: crowded && figure.series.length <= COLOURS ? "solid" : dash,
              width: lineWidth(figure, swarm),
            },
          };
    const chosen = marks.filter((mark) => selected.has(mark.id));
    const highlight: ScatterSeriesOption = {
      ...common,
      ...dots,
      id: `selected-${index}`,
      z: 5,
      itemStyle: { color, opacity: 1, borderColor: look.text, borderWidth: 1.5 },
      ...dataOf(chosen),
    };
    return chosen.length ? [main, highlight] : [main];
  });

  if (whiskers.length) {
    series.push({
      type: "line",
      id: "whiskers",
      silent: true,
      z: 1,
      showSymbol: false,
      lineStyle: { color: look.text, width: 1 },
      data: whiskers.flatMap((ends) => [...ends.map(({ x, y }) => [x, y]), [NaN, NaN]]),
    });
  }
  if (figure.fronts.length) {
    const ring = { color: "transparent", borderColor: look.text, borderWidth: 1, opacity: 1 };
    const core = { symbol: "rect", symbolSize: 2, itemStyle: { color: look.text, opacity: 1 } };
    const staircases = figure.fronts.length <= MOST_STAIRCASES ? figure.fronts : [];
    const onFront = figure.fronts.flat();
    series.push(
      {
        ...dots,
        id: "front",
        name: frontName,
        silent: true,
        ...(swarm && onFront.length > CROWD
          ? core
          : { symbolSize: size + (crowded ? 4 : 8), itemStyle: ring }),
        ...dataOf(onFront),
      },
      {
        type: "line",
        id: "staircase",
        silent: true,
        z: 1,
        showSymbol: false,
        lineStyle: { color: look.faint, width: 1, type: "dashed" },
        data: staircases.flatMap((front) => [...frontPath(figure, front), [NaN, NaN]]),
      },
    );
  }
  if (flagged.length) {
    // Filled and behind the marks, since a thousand outlines take long to stroke without a GPU.
    const behind = { z: 1, itemStyle: { color: look.faint, opacity: 0.45 } };
    const marker =
      flagged.length > CROWD
        ? { ...dots, name: FLAGGED, ...behind, symbol: "triangle", symbolSize: size + 5 }
        : {
            symbol: DAGGER,
            symbolSize: [6, 10],
            symbolOffset: [size + 2, -size * 0.7],
            itemStyle: { color: look.text },
          };
    series.push({
      type: "scatter",
      id: "flagged",
      silent: true,
      z: 6,
      ...marker,
      ...dataOf(flagged),
    });
  }
  series.push(...numberSeries(figure, canvas, size));

  const padded = { scale: true, boundaryGap: ["4%", "4%"] as [string, string] };
  const trace = figure.kind === "trace";
  const xAxis = valueAxis(figure.x, look);
  // A trace ends where its call does, which is at no round number.
  const whole = { min: 0, max: "dataMax", axisLabel: { ...xAxis.axisLabel, showMaxLabel: false } };
  const x = { trace: whole, scatter: padded, lines: {} }[figure.kind];
  return {
    height: (trace && !look.print ? 240 : usualHeight(canvas)) + top,
    option: {
      ...base,
      grid,
      xAxis: {
        ...xAxis,
        ...x,
        ...(figure.x.log && logRange(reach.map((mark) => mark.x))),
      },
      yAxis: {
        ...valueAxis(figure.y, look),
        ...(figure.kind === "scatter" && padded),
        ...(figure.y.log && logRange(reach.map((mark) => mark.y))),
      },
      series,
    } as Drawing["option"],
  };
}
