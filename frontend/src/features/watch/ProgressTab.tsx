import { SegmentedControl, SimpleGrid, Stack, Text, UnstyledButton } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useOutletContext } from "react-router";
import { count, fixed, humanise } from "@/analysis/format";
import { useCatalog } from "@/api/catalog";
import { api, POLL_MS, unwrap } from "@/api/client";
import { isLive, useProgress } from "@/api/studies";
import type { Schemas, StudyDetail } from "@/api/types";
import { CountsBar, countsText } from "@/ui/CountsBar";
import { LogDrawer } from "@/ui/LogDrawer";
import { Section } from "@/ui/Page";
import { Pager, usePage } from "@/ui/Pager";
import { Loaded } from "@/ui/states";
import { StepTable } from "@/ui/StepTable";
import { useUrl } from "@/ui/useUrl";
import classes from "./ProgressTab.module.css";

const PAGE_SIZE = 50;
const STATUSES = [
  "running",
  "queued",
  "waiting",
  "done",
  "failed",
  "skipped",
  "cancelled",
] as const;

function Kind({ progress }: { progress: Schemas["KindProgress"] }) {
  const [params, change] = useUrl();
  const { kind, cached, running, skipped } = progress;
  const stage = useCatalog().data?.stages[kind];
  const chosen = params.get("kind") === kind;
  const extras = Object.entries({ cached, running, skipped }).filter(([, amount]) => amount > 0);
  return (
    <UnstyledButton
      className={classes.kind}
      aria-pressed={chosen}
      onClick={() => change({ kind: chosen ? null : kind, page: null })}
    >
      <Text fw={600} size="sm">
        {kind}
      </Text>
      <Text size="xs" c="dimmed" mb={8} flex={1}>
        {stage?.title}
      </Text>
      <CountsBar counts={progress} label={kind} />
      <Text size="xs" mt={6}>
        {countsText(progress)}
      </Text>
      <Text size="xs" c="dimmed" mih="1lh">
        {extras.map(([name, amount]) => `${fixed(amount, 0)} ${name}`).join(", ")}
      </Text>
    </UnstyledButton>
  );
}

export function ProgressTab() {
  const study = useOutletContext<StudyDetail>();
  const [params, change] = useUrl();
  const progress = useProgress(study);
  const page = usePage();
  const query = {
    status: STATUSES.find((status) => status === params.get("status")),
    kind: params.get("kind"),
    limit: PAGE_SIZE,
    offset: (page - 1) * PAGE_SIZE,
  };
  const steps = useQuery({
    queryKey: ["study", study.id, "steps", study.status, query],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/studies/{study_id}/steps", {
          params: { path: { study_id: study.id }, query },
        }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: isLive(study) && POLL_MS,
  });
  const running = progress.data?.running ?? [];
  const filter = (
    <SegmentedControl
      size="xs"
      withItemsBorders={false}
      aria-label="Status of steps"
      data={["all", ...STATUSES].map((value) => ({ value, label: humanise(value) }))}
      value={query.status ?? "all"}
      onChange={(status) => change({ status: status === "all" ? null : status, page: null })}
    />
  );

  return (
    <Stack gap="sm">
      <Loaded query={progress} what="the progress">
        {({ kinds, unplanned_points }) => (
          <>
            <SimpleGrid
              cols={{ base: 2, sm: 4, lg: kinds.length > 10 ? 6 : Math.max(kinds.length, 4) }}
              spacing="sm"
            >
              {kinds.map((each) => (
                <Kind key={each.kind} progress={each} />
              ))}
            </SimpleGrid>
            {unplanned_points > 0 && (
              <Text size="sm">
                The steps of {count(unplanned_points, "point")} are not planned yet.
              </Text>
            )}
          </>
        )}
      </Loaded>
      {isLive(study) && (
        <Section title="Running now">
          {running.length > 0 ? (
            <StepTable steps={running} />
          ) : (
            <Text size="sm">Waiting for a free worker.</Text>
          )}
        </Section>
      )}
      <Section
        title={query.kind ? `Steps: ${query.kind}` : "All steps"}
        help="Points share steps, and a step that any study has run is not run again."
        actions={filter}
      >
        <Loaded query={steps} what="the steps">
          {({ items, total }) => (
            <>
              {items.length > 0 ? (
                <StepTable steps={items} />
              ) : (
                <Text size="sm">No such step.</Text>
              )}
              <Pager
                mt="sm"
                size="sm"
                pages={Math.ceil(total / PAGE_SIZE)}
                isStale={steps.isPlaceholderData}
              />
            </>
          )}
        </Loaded>
      </Section>
      <LogDrawer steps={[...running, ...(steps.data?.items ?? [])]} />
    </Stack>
  );
}
