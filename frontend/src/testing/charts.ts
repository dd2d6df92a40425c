/** The charts of a study, as the dashboard builds them from an address. */
import { telling } from "@/analysis/labels";
import { buildFigure, readChoice } from "@/features/explore/chartChoice";
import { explore } from "./points";

export const CHARTS = [
  "chart=bars",
  "chart=bars&metric=energy_nj&rel=1&log=1",
  "chart=pareto",
  "chart=pareto&x=memory_bytes&y=cycles&logy=1",
  "chart=stack",
  "chart=length",
  "chart=parallel",
];

export function chartOf(all, address, keep = () => true) {
  const { scene, columns, baselines, rivalry } = explore(all);
  const { varied } = scene;
  const sources = { quantities: columns, varied, naming: telling(all, varied), points: all };
  const choice = readChoice(new URLSearchParams(address), sources);
  const filtered = { ...scene, points: all.filter(keep) };
  return { figure: buildFigure(choice, { scene: filtered, baselines, rivalry }), scene };
}
