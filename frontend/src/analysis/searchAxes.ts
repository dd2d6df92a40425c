/** How a search's points are best plotted. */
import type { Search } from "@/api/search";
import type { Catalog } from "@/api/types";

/** Its first objective against its second, or else against what is limited. */
export function axesOf({ objectives, limits }: Search, ofDevice: boolean): [string, string] {
  const [y = "cycles", ...others] = [...objectives, ...Object.keys(limits)];
  const fallbacks = ["memory_bytes", ofDevice ? "duty_cycle" : "cycles"];
  return [[...others, ...fallbacks].find((name) => name !== y) ?? y, y];
}

/** The Results tab as a search opens it. */
export function resultsQuery(
  search: Search,
  ofDevice: boolean,
  metrics: Catalog["metrics"] = {},
): string {
  const [x, y] = axesOf(search, ofDevice);
  const sort = metrics[y]?.better === "higher" ? `-${y}` : y;
  const query = new URLSearchParams({ chart: "pareto", x, y, sort });
  if (search.across.length > 0) query.set("across", search.across.join(","));
  return `?${query}`;
}
