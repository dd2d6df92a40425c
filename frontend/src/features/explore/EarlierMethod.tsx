import { Alert, Button, Group, Text } from "@mantine/core";
import { IconHistory } from "@tabler/icons-react";
import { useMemo } from "react";
import { useNavigate } from "react-router";
import { count } from "@/analysis/format";
import type { Point } from "@/analysis/point";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import { studyPath } from "@/api/studies";
import type { Catalog, StudySummary } from "@/api/types";
import { useAction } from "@/api/useAction";

interface Props {
  studies: readonly StudySummary[];
  points: readonly Point[];
  catalog: Catalog;
}

function MeasureAgain({ study, named }: { study: StudySummary; named: boolean }) {
  const navigate = useNavigate();
  const again = useAction(
    () => unwrap(api.POST("/api/v1/studies/{study_id}/measure-again", studyPath(study.id))),
    ["studies"],
    { then: ({ id }) => void navigate(`/studies/${id}`) },
  );
  return (
    <Button size="xs" variant="default" loading={again.isPending} onClick={() => again.mutate()}>
      {named ? `Measure ${study.name} again` : "Measure again"}
    </Button>
  );
}

/** Says that some results come from an earlier version of the methods, and offers today's. */
export function EarlierMethod({ studies, points, catalog }: Props) {
  const { canSubmit } = useRights();
  const today = catalog.inputs.method_version?.usual;
  const earlier = useMemo(
    () => points.filter(({ inputs }) => (inputs.method_version ?? today) !== today),
    [points, today],
  );
  if (earlier.length === 0) return null;
  const outdated = studies.filter(({ id }) => earlier.some(({ study_id }) => study_id === id));
  return (
    <Alert color="yellow" icon={<IconHistory />} py="xs" aria-label="Earlier method">
      <Group justify="space-between" gap="xs">
        <Text size="sm" flex="1 1 420px">
          An earlier method measured {count(earlier.length, "point")} here. It counted no glitches
          and too little wire, so energy is too low and Fmax too high. Measuring again makes a new
          study, and leaves this one as it is.
        </Text>
        {canSubmit &&
          outdated.map((study) => (
            <MeasureAgain key={study.id} study={study} named={studies.length > 1} />
          ))}
      </Group>
    </Alert>
  );
}
