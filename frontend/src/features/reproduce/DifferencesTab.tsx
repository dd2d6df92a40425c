import { Alert, Stack } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useOutletContext } from "react-router";
import { count, fixed } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { StudyDetail } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Loaded } from "@/ui/states";

const MOST_LISTED = 500;

/** In full, since rounding could hide the very difference. */
const exact = (value: unknown) => <span className="wrap-anywhere">{String(value ?? "none")}</span>;

function colourOf(differing: number, pending: number): string {
  if (differing > 0) return "yellow";
  return pending > 0 ? "brand" : "teal";
}

export function DifferencesTab() {
  const { id, revision } = useOutletContext<StudyDetail>();
  const differences = useQuery({
    queryKey: ["study", id, "differences", revision],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/differences", studyPath(id))),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={differences} what="the differences">
      {({ points, identical, pending, unmeasured, results, tools }) => (
        <Stack gap="sm">
          <Alert color={colourOf(results.length, pending + unmeasured)} py="xs">
            Identical to the archive: {fixed(identical, 0)} of {count(points, "point")}.
            {pending > 0 && ` Still to be measured: ${fixed(pending, 0)}.`}
            {unmeasured > 0 &&
              ` Not compared, for lack of a result on one side: ${fixed(unmeasured, 0)}.`}
          </Alert>
          <Section
            title="Results that differ"
            help={
              results.length > MOST_LISTED &&
              `The first ${MOST_LISTED} of ${fixed(results.length, 0)}.`
            }
          >
            <SimpleTable
              label="Results that differ"
              rows={results.slice(0, MOST_LISTED)}
              empty="None."
              right={["Archived", "Here"]}
              columns={{
                Point: ({ point }) => point,
                Field: ({ field }) => field,
                Archived: ({ archived }) => exact(archived),
                Here: ({ here }) => exact(here),
              }}
            />
          </Section>
          <Section title="Tools that differ">
            <SimpleTable
              label="Tools that differ"
              rows={tools}
              empty="None."
              columns={{
                Tool: ({ tool }) => tool,
                Archived: ({ archived }) => archived.join(", "),
                Here: ({ here }) => here.join(", "),
              }}
            />
          </Section>
        </Stack>
      )}
    </Loaded>
  );
}
