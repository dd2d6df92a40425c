import { Alert, Divider, Group, Loader, Stack, Table, Text, Title } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { count, fixed, formatDuration } from "@/analysis/format";
import { ApiError } from "@/api/client";
import type { Preview } from "@/api/types";
import { LeftOutList } from "@/ui/LeftOutList";
import { Problem } from "@/ui/states";

/** "sweep.0.clock_mhz" as "Sweep 1, clock_mhz". */
export function located(error: Error | null): string | null {
  if (!(error instanceof ApiError) || error.problems.length === 0) return error?.message ?? null;
  const place = (field: string) =>
    field
      .replace(/^sweep\.(\d+)\.?/, (_, index) => `Sweep ${Number(index) + 1}, `)
      .replace(/, $/, "");
  return error.problems
    .map(({ field, message }) =>
      field && field !== "sweep" ? `${place(field)}: ${message}` : message,
    )
    .join("\n");
}

function Figure({ label, value }: { label: string; value: string }) {
  return (
    <div role="group" aria-label={label}>
      <Text size="xs" c="dimmed">
        {label}
      </Text>
      <Text fz={22} fw={650} lh={1.2}>
        {value}
      </Text>
    </div>
  );
}

function Summary({ preview }: { preview: Preview }) {
  const {
    points,
    cached_points,
    estimated_seconds: seconds,
    steps,
    left_out,
    exact,
    notice,
  } = preview;
  const about = exact ? "" : "≈ ";
  const estimate = seconds === null ? "unknown" : `≈ ${formatDuration(seconds)}`;
  const ready = cached_points === points;
  return (
    <>
      <Group justify="space-between" wrap="nowrap">
        <Figure label="Points" value={fixed(points, 0)} />
        <Figure label="Cached" value={about + fixed(cached_points, 0)} />
        <Figure label="Time" value={ready ? "at once" : estimate} />
      </Group>
      {!ready && seconds === null && (
        <Text size="xs" c="dimmed">
          The time is estimated from past steps, and some of these kinds have not run here yet.
        </Text>
      )}
      <Table fz={13} verticalSpacing={2} horizontalSpacing={0} aria-label="Steps to run">
        <Table.Thead>
          <Table.Tr>
            <Table.Th>Step</Table.Th>
            <Table.Th ta="right">To run</Table.Th>
            <Table.Th ta="right">Cached</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {steps.map(({ kind, total, cached }) => (
            <Table.Tr key={kind}>
              <Table.Td>{kind}</Table.Td>
              <Table.Td ta="right">{about + fixed(total - cached, 0)}</Table.Td>
              <Table.Td ta="right">{about + fixed(cached, 0)}</Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {notice && <Alert color="yellow">{notice}</Alert>}
      {left_out.length > 0 && (
        <>
          <Divider />
          <Title order={3}>{count(left_out.length, "combination")} left out</Title>
          <LeftOutList items={left_out} />
        </>
      )}
    </>
  );
}

export function PreviewPanel({
  query,
  missing,
  stale,
}: {
  query: UseQueryResult<Preview>;
  missing?: string;
  stale: boolean;
}) {
  return (
    <Stack gap="sm" aria-busy={stale}>
      <Group justify="space-between">
        <Title order={2}>Before you run it</Title>
        {stale && !missing && <Loader size={14} />}
      </Group>
      {missing ? (
        <Text size="sm">{missing}</Text>
      ) : query.error ? (
        <Problem title="This study cannot run" error={located(query.error)} />
      ) : (
        query.data && <Summary preview={query.data} />
      )}
    </Stack>
  );
}
