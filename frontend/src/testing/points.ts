import { chooseBaselines, DEFAULT_CHOICE } from "@/analysis/baselines";
import { metricColumn, ratioColumns } from "@/analysis/columns";
import { inputsOf } from "@/analysis/inputs";
import { unequal } from "@/analysis/labels";
import { toPoint } from "@/analysis/point";
import { rivalryOf } from "@/analysis/rivals";
import { CATALOG } from "./catalog";

const USUAL = {
  core: "small",
  extensions: "",
  algorithm: "ascon-128",
  implementation: "rv32i",
  compiler_defaults: "ibex",
  rewrite: "own",
  workload: "zigbee",
  technology: "osu018",
  clock_mhz: 50,
};

export const CLOCK_NOT_MET = { title: "Clock not met", severity: "error", message: "" };
export const UNVERIFIED = { title: "Unverified", severity: "warning", message: "" };

/** Points numbered from 1, each given as its inputs, its metrics and any other fields of a row. */
export function points(...rows) {
  return rows.map(([{ parameters = {}, options = {}, ...inputs }, metrics, more], index) => {
    const row = {
      id: index + 1,
      status: "done",
      error: null,
      inputs: { ...USUAL, ...inputs },
      parameters,
      options,
      metrics,
      missing: {},
      flags: [],
      breakdowns: {},
      spread: {},
      ...more,
    };
    return toPoint(row, CATALOG.inputs);
  });
}

export const metric = (name) => metricColumn(CATALOG.metrics[name]);

export function explore(all, { across, ...choice } = {}) {
  const inputs = inputsOf(all, CATALOG.inputs);
  const varied = unequal(all, inputs);
  const baselines = chooseBaselines(all, inputs, { ...DEFAULT_CHOICE, ...choice });
  const metrics = Object.values(CATALOG.metrics);
  const quantities = [...metrics.map(metricColumn), ...ratioColumns(baselines, metrics)];
  return {
    scene: { all, points: all, inputs, varied },
    input: (name) => inputs.find((input) => input.name === name),
    columns: new Map(quantities.map((column) => [column.key, column])),
    baselines,
    bases: all.map((point) => baselines.of(point)?.id),
    rivalry: rivalryOf(all, varied, across),
  };
}
