import { MultiSelect, Text } from "@mantine/core";
import { IconArrowsDiff } from "@tabler/icons-react";
import { useQueries } from "@tanstack/react-query";
import { Navigate, useLocation, useOutletContext } from "react-router";
import { distinct } from "@/analysis/groups";
import { useCatalog } from "@/api/catalog";
import { studyQuery, useStudies } from "@/api/studies";
import type { StudyDetail, StudySummary } from "@/api/types";
import { Page } from "@/ui/Page";
import { Empty, Loading, Problem } from "@/ui/states";
import { usePoints } from "@/ui/usePoints";
import { useUrl } from "@/ui/useUrl";
import { Explorer } from "./Explorer";

function Results({ studies }: { studies: readonly StudySummary[] }) {
  const catalog = useCatalog();
  const { points, error } = usePoints(studies);
  const problem = error ?? catalog.error;
  return (
    <>
      <Problem title="Could not load the results" error={problem} />
      {points && catalog.data ? (
        <Explorer studies={studies} points={points} catalog={catalog.data} />
      ) : (
        !problem && <Loading what="the results" />
      )}
    </>
  );
}

export function ResultsTab() {
  const study = useOutletContext<StudyDetail>();
  const { search } = useLocation();
  if (study.definition.search && !search) return <Navigate to="search" replace />;
  return (
    <>
      {study.definition.search && (
        <Text size="xs" c="dimmed">
          A search chose these points, so a front or a best point here is the best found. Those with
          only cycles and memory were never synthesised.
        </Text>
      )}
      <Results studies={[study]} />
    </>
  );
}

export function ComparePage() {
  const [params, change] = useUrl();
  const ids = distinct(params.getAll("study"));
  const listed = useStudies({ q: "", limit: 1000, offset: 0 }).data?.items ?? [];
  const chosen = useQueries({ queries: ids.map(studyQuery) });
  const studies = chosen.flatMap(({ data }) => data ?? []);
  const names = new Map([...listed, ...studies].map(({ id, name }) => [id, name]));
  return (
    <Page title="Compare studies">
      <MultiSelect
        aria-label="Studies to compare"
        placeholder="Add a study"
        searchable
        limit={50}
        hidePickedOptions
        nothingFoundMessage="No other study"
        data={[...names].map(([value, label]) => ({ value, label }))}
        value={ids}
        onChange={(study) => change({ study })}
      />
      <Problem
        title="Could not load a study"
        error={chosen.find(({ error }) => error)?.error ?? null}
      />
      {studies.length > 0 && <Results studies={studies} />}
      {ids.length === 0 && (
        <Empty icon={IconArrowsDiff} title="Choose studies to compare">
          Their points share one table, one baseline and one chart.
        </Empty>
      )}
    </Page>
  );
}
