import type { ComboboxItemGroup } from "@mantine/core";
import { type Column, titleWithUnit } from "@/analysis/columns";
import { groupBy } from "@/analysis/groups";

const GROUPS = { input: "Inputs", metric: "Measured", relative: "Against the baseline" };

export function columnLabel(column: Column): string {
  return column.kind === "input" ? column.title : titleWithUnit(column);
}

export function columnOptions(columns: Iterable<Column>) {
  return [...groupBy(columns, ({ kind }) => kind)].map(([kind, members]) => ({
    group: GROUPS[kind],
    items: members.map((column) => ({ value: column.key, label: columnLabel(column) })),
  })) satisfies ComboboxItemGroup[];
}
