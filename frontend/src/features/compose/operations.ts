import type { Catalog } from "@/api/types";

export type Operation = Catalog["algorithms"][string]["operations"][string];

/** The named operations that an algorithm has, or its first if none is named. */
export function operationsOf(
  catalog: Catalog,
  algorithm: string,
  named: readonly string[] | null | undefined,
): Operation[] {
  const offered = catalog.algorithms[algorithm]?.operations ?? {};
  if (!named?.length) return Object.values(offered).slice(0, 1);
  return named.flatMap((name) => offered[name] ?? []);
}
