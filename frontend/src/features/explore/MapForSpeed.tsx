import { Button, Group, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { count } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { hasValue } from "@/analysis/point";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { StudySummary } from "@/api/types";
import { useAction } from "@/api/useAction";
import { list } from "@/ui/useUrl";
import type { Exploration } from "./useExploration";

const RATIO = "speed_up_at_fmax";
const MOST_POINTS = 200;

interface Props {
  view: Exploration;
  studies: readonly StudySummary[];
}

/** Why the speed-up at Fmax is missing, once it is asked for, and the button that gets it. */
export function MapForSpeed({ view, studies }: Props) {
  const { canSubmit } = useRights();
  const isAskedFor = [...view.params.values()].some((text) => list(text)?.includes(RATIO));
  const forArea = isAskedFor
    ? view.shown.filter((point) => hasValue(point, "fmax_mhz") && point.inputs.strategy !== "speed")
    : [];
  const editable = new Set(studies.filter(({ can_edit }) => can_edit).map(({ id }) => id));
  const ids = distinct(forArea.flatMap((point) => [point, view.baselines.of(point) ?? point]))
    .filter((point) => editable.has(point.study_id))
    .map(({ id }) => id);
  const map = useAction(
    () => unwrap(api.POST("/api/v1/speed-mappings", { body: { point_ids: ids } })),
    ["study", "studies", "rows"],
    {
      then({ added }) {
        const total = Object.values(added).reduce((sum, each) => sum + each, 0);
        notifications.show({
          message: total
            ? `Added ${count(total, "point")} to map for speed.`
            : "The study has these points mapped for speed already.",
        });
      },
    },
  );

  if (forArea.length === 0) return null;
  return (
    <Group role="note" aria-label="Mapped for area" px="md" mb={6} gap="xs">
      <Text size="xs" c="dimmed">
        No speed-up at Fmax for {count(forArea.length, "point")}: mapped for area, a netlist has its
        Fmax by chance.
        {ids.length > MOST_POINTS && ` Filter to ${MOST_POINTS} points to map them for speed.`}
      </Text>
      {canSubmit && ids.length > 0 && ids.length <= MOST_POINTS && (
        <Button
          size="compact-xs"
          variant="light"
          loading={map.isPending}
          onClick={() => map.mutate()}
        >
          Map them for speed
        </Button>
      )}
    </Group>
  );
}
