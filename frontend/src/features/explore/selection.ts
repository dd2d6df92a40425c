import { encodeIds } from "@/analysis/idRanges";
import type { UrlChanges } from "@/ui/useUrl";

export function selecting(ids: Iterable<number>): UrlChanges {
  const sel = encodeIds(ids);
  return sel ? { sel } : { sel: null, only: null };
}

export function toggled(selected: ReadonlySet<number>, id: number): UrlChanges {
  const next = new Set(selected);
  if (!next.delete(id)) next.add(id);
  return selecting(next);
}
