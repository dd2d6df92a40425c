/** The ways in which a metric splits into parts. */
import type { Quantity } from "../columns";
import type { Point } from "../point";
import type { Stack } from "./bars";

const SUMS = [
  {
    key: "energy",
    title: "Energy: core and memories",
    total: "energy_nj",
    terms: {
      Core: "energy_core_nj",
      "Instruction memory": "energy_imem_nj",
      "Data memory": "energy_dmem_nj",
      "Memory leakage": "energy_memory_leakage_nj",
    },
  },
  {
    key: "memory",
    title: "Memory: code, data and stack",
    total: "memory_bytes",
    terms: { Code: "code_bytes", "Static data": "data_bytes", Stack: "stack_bytes" },
  },
];

/** A breakdown is named like `area_kge_by_block`. */
export function breakdownOf(key: string): { metric: string; by: string } {
  const [metric = "", by = "part"] = key.split("_by_");
  return { metric, by };
}

export function stacksOf(
  points: readonly Point[],
  quantities: ReadonlyMap<string, Quantity>,
): Stack[] {
  const sums = SUMS.flatMap(({ key, title, total, terms }) => {
    const column = quantities.get(total);
    const parts = ({ metrics }: Point) => {
      if (typeof metrics[total] !== "number") return {};
      // A term that is missing is no part of the total.
      const found = Object.entries(terms).map(
        ([name, term]) => [name, metrics[term] ?? 0] as const,
      );
      return Object.fromEntries(found);
    };
    return column ? [{ key, title, total: column, parts }] : [];
  });

  const names = new Set<string>();
  for (const { breakdowns } of points) for (const key in breakdowns) names.add(key);
  // The same picture as in kGE.
  names.delete("area_um2_by_block");
  const reported = [...names].flatMap((key) => {
    const { metric, by } = breakdownOf(key);
    const total = quantities.get(metric);
    const parts = (point: Point) => point.breakdowns[key] ?? {};
    return total ? [{ key, title: `${total.title} by ${by}`, total, parts }] : [];
  });
  return [...sums, ...reported];
}
