import { Button, Group, Text } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useMemo } from "react";
import { count } from "@/analysis/format";
import { groupBy } from "@/analysis/groups";
import { lacking } from "@/analysis/lacking";
import { useRights } from "@/api/session";
import { measureBaselines } from "@/api/studies";
import type { Schemas, StudySummary } from "@/api/types";
import { useAction } from "@/api/useAction";
import type { Exploration } from "./useExploration";

interface Props {
  view: Exploration;
  studies: readonly StudySummary[];
}

function report(replies: Schemas["BaselinesAdded"][]) {
  const added = replies.reduce((sum, reply) => sum + reply.added, 0);
  notifications.show({
    message: added
      ? `Added ${count(added, "point")} to measure.`
      : "These baselines are in the study already.",
  });
  for (const reason of replies.flatMap(({ impossible }) => impossible)) {
    notifications.show({
      color: "yellow",
      title: "A baseline cannot be measured",
      message: reason,
    });
  }
}

/** Why some points on screen lack ratios, and the button that measures what they wait for. */
export function MissingBaselines({ view, studies }: Props) {
  const { points, shown, baselines, metrics, choice } = view;
  const { canSubmit } = useRights();
  // Most studies lack nothing, and then a change of filter need not look again.
  const lacksAny = useMemo(
    () => lacking(points, baselines, metrics).length > 0,
    [points, baselines, metrics],
  );
  const lacks = useMemo(
    () => (lacksAny ? lacking(shown, baselines, metrics) : []),
    [lacksAny, shown, baselines, metrics],
  );
  // The server measures default baselines, which would not help a point under any other rule.
  const isDefault = choice.baseline === null && choice.within.length === 0;
  const editable = new Set(studies.filter(({ can_edit }) => can_edit).map(({ id }) => id));
  const mendable = lacks
    .map(({ point }) => point)
    .filter((point) => editable.has(point.study_id))
    .filter((point) => !choice.pinned.includes(baselines.of(point)?.id ?? NaN));
  const measure = useAction(
    async () => {
      const replies = [];
      for (const [study, members] of groupBy(mendable, ({ study_id }) => study_id)) {
        const ids = members.map(({ id }) => id);
        replies.push(await measureBaselines(study, ids));
      }
      return replies;
    },
    ["study", "studies", "rows"],
    { then: report },
  );

  const [first] = lacks;
  if (!first) return null;
  const { id } = first.point;
  const what = lacks.every(({ whole }) => whole) ? "No ratios" : "Ratios are missing";
  const which = lacks.length === 1 ? `#${id}:` : `${count(lacks.length, "point")}. For #${id},`;
  return (
    <Group role="note" aria-label="Missing baselines" px="md" mb={6} gap="xs">
      <Text size="xs" c="dimmed" className="wrap-anywhere">
        {what} for {which} {first.why()}.
      </Text>
      {canSubmit && isDefault && mendable.length > 0 && (
        <Button
          size="compact-xs"
          variant="light"
          loading={measure.isPending}
          onClick={() => measure.mutate()}
        >
          Measure the missing {mendable.length === 1 ? "baseline" : "baselines"}
        </Button>
      )}
    </Group>
  );
}
