import { Button, Group, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMemo } from "react";
import { count } from "@/analysis/format";
import { untriedBuilds } from "@/analysis/uploadedBaselines";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { StudySummary } from "@/api/types";
import { useAction } from "@/api/useAction";
import type { Exploration } from "./useExploration";

const MOST_POINTS = 200;

interface Props {
  view: Exploration;
  studies: readonly StudySummary[];
}

/** Says that an uploaded baseline was built in only one way, and offers the best of several. */
export function BestBuild({ view, studies }: Props) {
  const { canSubmit } = useRights();
  const { baselines, compared } = useMemo(
    () => untriedBuilds(view.points, view.shown, view.baselines),
    [view.points, view.shown, view.baselines],
  );
  const editable = new Set(studies.filter(({ can_edit }) => can_edit).map(({ id }) => id));
  const ids = [...baselines, ...compared]
    .filter((point) => editable.has(point.study_id))
    .map(({ id }) => id);
  const add = useAction(
    () => unwrap(api.POST("/api/v1/best-builds", { body: { point_ids: ids } })),
    ["study", "studies", "rows"],
    {
      then({ added }) {
        const total = Object.values(added).reduce((sum, each) => sum + each, 0);
        notifications.show({
          message: total
            ? `Added ${count(total, "point")} with the best build.`
            : "The study has these points with the best build already.",
        });
      },
    },
  );

  const [first] = baselines;
  if (!first) return null;
  const which =
    baselines.length === 1 ? `The baseline #${first.id} is` : `${baselines.length} baselines are`;
  return (
    <Group role="note" aria-label="Uploaded baseline" px="md" mb={6} gap="xs">
      <Text size="xs" c="dimmed">
        {which} uploaded firmware. Other compiler options may make it faster, and every speed-up
        over it smaller.
        {ids.length > MOST_POINTS && ` Filter to ${MOST_POINTS} points to try them.`}
      </Text>
      {canSubmit && ids.length > 0 && ids.length <= MOST_POINTS && (
        <Button
          size="compact-xs"
          variant="light"
          loading={add.isPending}
          onClick={() => add.mutate()}
        >
          Find the best build
        </Button>
      )}
    </Group>
  );
}
