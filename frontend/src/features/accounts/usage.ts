import { fixed, formatBytes } from "@/analysis/format";
import type { User } from "@/api/types";

export const SHORTEST_PASSWORD = 10;

export function queuedText({ queued_points, max_queued_points: limit }: User): string {
  return fixed(queued_points, 0) + (limit === null ? "" : ` of ${fixed(limit, 0)}`);
}

export function diskText({ disk_bytes, max_disk_bytes: limit }: User): string {
  return formatBytes(disk_bytes) + (limit === null ? "" : ` of ${formatBytes(limit)}`);
}
