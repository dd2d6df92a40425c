import { Badge, Group, Loader, Tooltip } from "@mantine/core";
import { IconFlag, IconLock, IconUsers } from "@tabler/icons-react";
import { humanise } from "@/analysis/format";
import { flagTitle, type Point } from "@/analysis/point";

const COLOURS: Record<string, string> = {
  done: "teal",
  cached: "teal",
  failed: "red",
  partly_failed: "yellow",
  running: "brand",
};

export function StatusBadge({ status }: { status: string }) {
  return (
    <Badge
      color={COLOURS[status] ?? "gray"}
      leftSection={status === "running" && <Loader size={9} color="currentColor" />}
      miw="max-content"
    >
      {humanise(status)}
    </Badge>
  );
}

export function Flags({ point, wrap = true }: { point: Point; wrap?: boolean }) {
  const flags = [...point.flags, ...point.assurances];
  if (flags.length === 0) return null;
  return (
    <Group gap={4} wrap={wrap ? "wrap" : "nowrap"}>
      {flags.map((flag) => (
        <Tooltip key={flag.code + flag.message} label={flag.message}>
          <Badge
            color={point.flags.includes(flag) ? "yellow" : "teal"}
            leftSection={<IconFlag size={11} />}
            miw="max-content"
            tabIndex={0}
          >
            {flagTitle(flag)}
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
