import { chooseBaselines, defaultWithin } from "@/analysis/baseline";
import { metricColumn, relativeColumns } from "@/analysis/columns";
import { inputKeys, telling, varying } from "@/analysis/labels";
import { toPoint } from "@/analysis/point";

const USUAL = {
  core: "small",
  extensions: "",
  algorithm: "ascon-128",
  implementation: "rv32i",
  workload: "zigbee",
  technology: "osu018",
  clock_mhz: 50,
};

/** Points numbered from 1, each given as its inputs, its metrics and any other fields of a row. */
export function points(...rows) {
  return rows.map(([inputs, metrics, more], index) =>
    toPoint({
      id: index + 1,
      status: "done",
      error: null,
      inputs: { ...USUAL, ...inputs },
      metrics,
      missing: {},
      flags: [],
      breakdowns: {},
      spread: {},
      ...more,
    }),
  );
}

export const metric = (name, better = "lower") =>
  metricColumn({ name, title: name, unit: "", method: "", better });

export function explore(all, choice = {}) {
  const keys = varying(all, inputKeys(all));
  const within = defaultWithin(telling(all, keys));
  const baselines = chooseBaselines(all, keys, {
    anchor: null,
    pinned: new Set(),
    within,
    ...choice,
  });
  const metrics = ["cycles", "area_kge", "energy_nj", "memory_bytes"].map((name) => metric(name));
  const columns = new Map(
    [...metrics, ...relativeColumns(baselines, metrics)].map((column) => [column.key, column]),
  );
  return {
    scene: { all, points: all, keys },
    columns,
    bases: all.map((point) => baselines.of(point)?.id),
  };
}
