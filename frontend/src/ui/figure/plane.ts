import type { LineSeriesOption, ScatterSeriesOption } from "echarts";
import { frontPath, logRange, type Mark, type PlaneFigure } from "@/analysis/figure";
import { type Canvas, type Drawing, FADED, frame, usualHeight, valueAxis } from "./frame";
import { seriesStyle } from "./look";

/** Above this many marks, each series is drawn as one path instead of a shape per mark. */
const CROWD = 400;
const FRONT = "Pareto front";

const datum = (mark: Mark) => [mark.x, mark.y, mark.id];

export function drawPlane(figure: PlaneFigure, canvas: Canvas): Drawing {
  const { look, selected } = canvas;
  const all = figure.series.flatMap(({ marks }) => marks);
  const crowded = all.length > CROWD;
  const size = crowded ? 5 : figure.kind === "scatter" ? 11 : 8;
  const opacity = selected.size ? FADED : crowded ? 0.75 : 1;
  const names = figure.series.map(({ name }) => name);
  const { base, grid, top } = frame(
    figure.fronts.length ? [...names, FRONT] : names,
    canvas,
    figure.kind === "scatter" ? 12 : undefined,
  );
  const dots = { type: "scatter", large: crowded, largeThreshold: 0, progressive: 0 } as const;

  const series = figure.series.flatMap(({ name, style, marks }, index) => {
    const { color, symbol, dash } = seriesStyle(look, style ?? index);
    const itemStyle = { color, opacity, borderColor: look.text, borderWidth: look.print ? 0.6 : 0 };
    const common = { name, symbol, symbolSize: size, itemStyle, data: marks.map(datum) };
    const main: ScatterSeriesOption | LineSeriesOption =
      figure.kind === "scatter"
        ? { ...common, ...dots }
        : {
            ...common,
            type: "line",
            showSymbol: figure.kind === "lines" && !crowded,
            showAllSymbol: true,
            lineStyle: { color, opacity, type: dash, width: figure.kind === "trace" ? 1.4 : 2 },
          };
    const chosen = marks.filter((mark) => selected.has(mark.id)).map(datum);
    const highlight: ScatterSeriesOption = {
      ...common,
      ...dots,
      id: `selected-${index}`,
      z: 5,
      itemStyle: { color, opacity: 1, borderColor: look.text, borderWidth: 1.5 },
      data: chosen,
    };
    return chosen.length ? [main, highlight] : [main];
  });

  if (figure.fronts.length) {
    const ring = { color: "transparent", borderColor: look.text, borderWidth: 1, opacity: 1 };
    const onFront = figure.fronts.flat();
    series.push(
      {
        ...dots,
        id: "front",
        name: FRONT,
        silent: true,
        symbolSize: size + (crowded ? 4 : 8),
        itemStyle: ring,
        data: onFront.map(datum),
      },
      {
        type: "line",
        id: "staircase",
        silent: true,
        z: 1,
        showSymbol: false,
        lineStyle: { color: look.faint, width: 1, type: "dashed" },
        data: figure.fronts.flatMap((front) => [...frontPath(figure, front), [NaN, NaN]]),
      },
    );
  }
  const flagged = all.filter((mark) => mark.flagged);
  if (flagged.length) {
    series.push({
      ...dots,
      id: "flagged",
      silent: true,
      z: 6,
      symbol: "path://M4 0h2v4h4v2H6v10H4V6H0V4h4z",
      symbolSize: [6, 10],
      symbolOffset: crowded ? undefined : [size + 2, -size * 0.7],
      itemStyle: { color: look.text },
      data: flagged.map(datum),
    });
  }

  const padded = { scale: true, boundaryGap: ["4%", "4%"] as [string, string] };
  const trace = figure.kind === "trace";
  const x = trace ? { min: 0, max: "dataMax" } : figure.kind === "scatter" ? padded : {};
  return {
    height: (trace && !look.print ? 240 : usualHeight(canvas)) + top,
    option: {
      ...base,
      grid,
      xAxis: {
        ...valueAxis(figure.x, look),
        ...x,
        ...(figure.x.log && logRange(all.map((mark) => mark.x))),
      },
      yAxis: {
        ...valueAxis(figure.y, look),
        ...(figure.kind === "scatter" && padded),
        ...(figure.y.log && logRange(all.map((mark) => mark.y))),
      },
      series,
    } as Drawing["option"],
  };
}
