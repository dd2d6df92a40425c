import { Stack } from "@mantine/core";
import { Navigate, useOutletContext } from "react-router";
import { useCatalog } from "@/api/catalog";
import { useSearch } from "@/api/search";
import type { StudyDetail } from "@/api/types";
import { Loaded, Loading, Problem } from "@/ui/states";
import { usePoints } from "@/ui/usePoints";
import { Effects } from "./Effects";
import { Findings } from "./Findings";
import { SearchProgress } from "./SearchProgress";

export function SearchTab() {
  const study = useOutletContext<StudyDetail>();
  return study.definition.search ? <Searching study={study} /> : <Navigate to=".." replace />;
}

function Searching({ study }: { study: StudyDetail }) {
  const catalog = useCatalog().data;
  const { points, error } = usePoints([study]);
  const query = useSearch(study);
  const { search } = study.definition;
  return (
    <Loaded query={query} what="the search">
      {(report) => (
        <Stack gap="sm">
          <SearchProgress {...{ study, report }} />
          <Problem title="Could not load the results" error={error} />
          {points && catalog && search ? (
            <>
              <Findings {...{ study, search, report, points, catalog }} />
              <Effects {...{ search, report, catalog }} />
            </>
          ) : (
            !error && <Loading what="the results" />
          )}
        </Stack>
      )}
    </Loaded>
  );
}
