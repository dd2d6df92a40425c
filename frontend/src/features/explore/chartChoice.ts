/** The chart that the address asks for, with a sensible default for whatever it leaves out. */
import { type Quantity, relativeTo } from "@/analysis/columns";
import type { Figure } from "@/analysis/figure";
import { groupedBars, type Stack, stackedBars } from "@/analysis/figures/bars";
import { lengthCurves } from "@/analysis/figures/lines";
import { parallelCoordinates } from "@/analysis/figures/parallel";
import { rateCurves } from "@/analysis/figures/rates";
import { paretoScatter } from "@/analysis/figures/scatter";
import { stacksOf } from "@/analysis/figures/stacks";
import type { Point } from "@/analysis/point";
import { list } from "@/ui/useUrl";
import type { Exploration } from "./useExploration";

export const CHARTS = {
  bars: "Bars",
  pareto: "Pareto",
  stack: "Breakdown",
  length: "Message length",
  parallel: "Parallel",
  rate: "Rate of calls",
};

/** Devices have a rate of calls, and calls have a length. */
export function chartsFor(points: readonly Point[]) {
  const has = {
    rate: points.some(({ device }) => device),
    length: !points.length || points.some(({ device }) => !device),
  };
  return Object.entries(CHARTS).filter(([name]) => has[name as keyof typeof has] ?? true);
}

/** The parts of the address that a figure depends on. */
// prettier-ignore
export const CHART_PARAMS = [
  "chart", "metric", "rel", "log", "colour", "x", "y", "logx", "logy", "front", "stack", "curve", "linear", "axes",
];

export const OF_A_DEVICE = ["battery_days", "average_power_uw", "duty_cycle"];

type Sources = Pick<Exploration, "quantities" | "varied" | "naming" | "points">;

export function readChoice(
  params: URLSearchParams,
  { quantities, varied, naming, points }: Sources,
) {
  const [first] = quantities.values();
  if (!first) return undefined;
  const pick = (param: string, ...usual: string[]): Quantity =>
    [params.get(param) ?? "", ...usual].flatMap((key) => quantities.get(key) ?? [])[0] ?? first;
  const known = (names: string[]) => names.flatMap((key) => quantities.get(key) ?? []);
  const x = pick("x", "area_kge", "luts", "memory_bytes");
  const y = pick("y", "energy_nj", "cycles", ...OF_A_DEVICE);
  const stacks = stacksOf(points, quantities);
  const axes = list(params.get("axes")) ?? [
    ...naming.map(({ name }) => name),
    "cycles",
    "area_kge",
    "energy_nj",
    "average_power_uw",
    "memory_bytes",
  ];
  const chart = params.get("chart") ?? "";
  const objectives = known([...new Set(list(params.get("front")) ?? [x.key, y.key])]);
  return {
    chart: (Object.hasOwn(CHARTS, chart) ? chart : "bars") as keyof typeof CHARTS,
    colour: varied.find(({ name }) => name === params.get("colour")) ?? null,
    metric: pick("metric", "cycles", ...OF_A_DEVICE),
    relative: params.has("rel"),
    log: params.has("log"),
    x,
    y,
    logX: params.has("logx"),
    logY: params.has("logy"),
    objectives: objectives.filter(({ better }) => better),
    stacks,
    stack: (stacks.find(({ key }) => key === params.get("stack")) ?? stacks[0]) as
      Stack | undefined,
    curve: pick("curve", "cycles_per_byte"),
    power: quantities.get("idle_power_uw"),
    linearLength: params.has("linear"),
    inputAxes: axes.flatMap((key) => varied.find(({ name }) => name === key) ?? []),
    quantityAxes: known(axes),
  };
}

export type Choice = NonNullable<ReturnType<typeof readChoice>>;

export function buildFigure(
  choice: Choice,
  { scene, baselines, rivalry }: Pick<Exploration, "scene" | "baselines" | "rivalry">,
): Figure | undefined {
  const { metric, colour } = choice;
  switch (choice.chart) {
    case "bars": {
      const relative = choice.relative && metric.kind === "metric";
      return groupedBars(
        scene,
        relative ? relativeTo(baselines, metric) : metric,
        choice.log,
        colour,
      );
    }
    case "pareto":
      return paretoScatter(scene, choice, rivalry);
    case "stack":
      return choice.stack && stackedBars(scene, choice.stack);
    case "length":
      return lengthCurves(scene, choice.curve, !choice.linearLength, choice.logY);
    case "rate":
      return rateCurves(scene, choice.power, rivalry);
    case "parallel":
      if (choice.inputAxes.length + choice.quantityAxes.length < 2) return undefined;
      return parallelCoordinates(scene, choice.inputAxes, choice.quantityAxes, colour);
  }
}

/** The quantities that the chart plots, which lead its tooltips. */
export function plotted(choice: Choice): Quantity[] {
  const byChart = {
    bars: [choice.metric],
    pareto: [choice.x, choice.y],
    stack: choice.stack ? [choice.stack.total] : [],
    length: [choice.curve],
    parallel: choice.quantityAxes,
    rate: [],
  };
  return byChart[choice.chart];
}
