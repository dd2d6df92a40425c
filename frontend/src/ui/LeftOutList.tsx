import { Stack, Text } from "@mantine/core";
import { groupBy } from "@/analysis/groups";
import type { LeftOut } from "@/api/types";

/** The combinations that cannot run, gathered under each reason. */
export function LeftOutList({ items }: { items: readonly LeftOut[] }) {
  return (
    <Stack
      gap="xs"
      mah={280}
      tabIndex={0}
      role="region"
      aria-label="Left out"
      style={{ overflowY: "auto" }}
    >
      {[...groupBy(items, ({ reason }) => reason)].map(([reason, group]) => (
        <div key={reason} className="wrap-anywhere">
          <Text size="xs">{group.map(({ combination }) => combination).join("; ")}</Text>
          <Text size="xs" c="dimmed">
            {reason}
          </Text>
        </div>
      ))}
    </Stack>
  );
}
