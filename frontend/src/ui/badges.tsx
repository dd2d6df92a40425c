import { Badge, Group, Loader, Tooltip } from "@mantine/core";
import { IconFlag, IconLock, IconUsers } from "@tabler/icons-react";
import { humanise } from "@/analysis/format";
import { groupBy } from "@/analysis/groups";
import type { Point } from "@/analysis/point";
import type { Flag } from "@/api/types";

const COLOURS: Record<string, string> = {
  done: "teal",
  cached: "teal",
  failed: "red",
  partly_failed: "yellow",
  running: "brand",
  searching: "brand",
};

export function StatusBadge({ status }: { status: string }) {
  return (
    <Badge
      color={COLOURS[status] ?? "gray"}
      leftSection={
        ["running", "searching"].includes(status) && <Loader size={9} color="currentColor" />
      }
      miw="max-content"
    >
      {humanise(status)}
    </Badge>
  );
}

export const SEVERITY_COLOURS: Record<Flag["severity"], string> = {
  error: "red",
  warning: "yellow",
  notice: "gray",
  passed: "teal",
};

export function Flags({ point, wrap = true }: { point: Point; wrap?: boolean }) {
  const kinds = groupBy([...point.flags, ...point.assurances], ({ title }) => title);
  if (kinds.size === 0) return null;
  return (
    <Group gap={4} wrap={wrap ? "wrap" : "nowrap"}>
      {[...kinds].map(([title, flags]) => (
        <Tooltip key={title} label={flags.map(({ message }) => message).join(". ")}>
          <Badge
            color={SEVERITY_COLOURS[flags[0].severity]}
            px={6}
            leftSection={<IconFlag size={11} />}
            miw="max-content"
            tabIndex={0}
          >
            {title}
          </Badge>
        </Tooltip>
      ))}
    </Group>
  );
}

export function SharingBadge({ shared }: { shared: boolean }) {
  const Icon = shared ? IconUsers : IconLock;
  return (
    <Badge color={shared ? "brand" : "gray"} leftSection={<Icon size={11} />} miw="max-content">
      {shared ? "Shared" : "Private"}
    </Badge>
  );
}
