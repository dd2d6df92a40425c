import { Alert, Divider, Group, Loader, Stack, Table, Text, Title } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { count, fixed, formatDuration, humanise } from "@/analysis/format";
import { ApiError, isRefusal } from "@/api/client";
import type { Catalog, Schemas } from "@/api/types";
import { LeftOutList } from "@/ui/LeftOutList";
import { Problem } from "@/ui/states";
import type { AnyPreview } from "./usePreview";

/** "sweep.0.clock_mhz.1" as the form has it: "Sweep 1, Clock (MHz)". */
function placeOf(field: string, { axes }: Catalog): string {
  const [, sweep, rest = field] = /^sweep(?:\.(\d+))?\.?(.*)$/.exec(field) ?? [];
  const call = /^scenario\.calls\.(\d+)/.exec(field)?.[1];
  const titles = rest
    .replace(/^scenario\.calls\.\d+/, `Call ${Number(call) + 1}`)
    .split(".")
    .filter((part) => !/^\d*$/.test(part))
    .map((part) => Object.values(axes).find(({ key }) => key === part)?.title ?? humanise(part));
  return [...(sweep ? [`Sweep ${Number(sweep) + 1}`] : []), ...titles].join(", ");
}

export function located(error: Error | null, catalog: Catalog): string | null {
  if (!(error instanceof ApiError) || error.problems.length === 0) return error?.message ?? null;
  return error.problems
    .map(({ field, message }) =>
      [placeOf(field ?? "", catalog), message].filter(Boolean).join(": "),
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

/** What the count of points holds and leaves out, where sweeps are added to a study. */
function additionText(preview: AnyPreview): string {
  if (!("fuller_points" in preview)) return "";
  const { points, fuller_points: fuller, unchanged_points: unchanged } = preview;
  const parts = [`${fixed(points - fuller, 0)} new`];
  if (fuller) parts.push(`${fixed(fuller, 0)} that the study has, and that gain measurements`);
  const rest = unchanged ? ` Not counted: ${count(unchanged, "point")} that it has already.` : "";
  return `${parts.join("; ")}.${rest}`;
}

function Summary({ preview }: { preview: AnyPreview }) {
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
      <Group justify="space-between">
        <Figure label="Points" value={fixed(points, 0)} />
        <Figure label="Cached" value={about + fixed(cached_points, 0)} />
        <Figure label="Time" value={ready ? "at once" : estimate} />
      </Group>
      {"fuller_points" in preview && <Text size="xs">{additionText(preview)}</Text>}
      {preview.unmeasured.map(({ measure, reason, points }) => (
        <Text key={reason} size="xs">
          No {measure} for {count(points, "point")}: {reason}.
        </Text>
      ))}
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

function SpaceSummary({ space, preview }: { space: Schemas["Extent"]; preview: AnyPreview }) {
  const { combinations, designs, netlists } = space;
  return (
    <>
      <Group justify="space-between">
        {designs === null ? (
          <Figure label="Combinations" value={fixed(combinations, 0)} />
        ) : (
          <Figure label="Designs" value={fixed(designs, 0)} />
        )}
        {netlists !== null && <Figure label="Netlists" value={fixed(netlists, 0)} />}
      </Group>
      <Text size="xs">
        The search measures a part of these, until its budget is spent. What the cache has is free.
      </Text>
      {preview.points > 0 && (
        <>
          <Title order={3}>Measured whole besides</Title>
          <Summary preview={preview} />
        </>
      )}
      {preview.points === 0 && preview.notice && <Alert color="yellow">{preview.notice}</Alert>}
    </>
  );
}

export function PreviewPanel({
  query,
  catalog,
  missing,
  stale,
}: {
  query: UseQueryResult<AnyPreview>;
  catalog: Catalog;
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
        <Text size="sm" className="wrap-anywhere">
          {missing}
        </Text>
      ) : query.error ? (
        <Problem
          title={isRefusal(query.error) ? "This study cannot run" : "No preview"}
          error={located(query.error, catalog)}
        />
      ) : query.data?.space ? (
        <SpaceSummary space={query.data.space} preview={query.data} />
      ) : (
        query.data && <Summary preview={query.data} />
      )}
    </Stack>
  );
}
