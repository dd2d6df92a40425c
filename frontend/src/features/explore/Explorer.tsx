import { Alert, Button, Group, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconAlertTriangle, IconRulerMeasure, IconTarget } from "@tabler/icons-react";
import { useMemo } from "react";
import { distinct } from "@/analysis/groups";
import { isHardware } from "@/analysis/inputs";
import { labelOf, telling } from "@/analysis/labels";
import { MIXABLE, mixingWarnings } from "@/analysis/mixing";
import type { Metric, Point } from "@/analysis/point";
import { SearchField } from "@/ui/SearchField";
import { BaselineDialog } from "./BaselineDialog";
import { ChartCard } from "./ChartCard";
import { Facets } from "./Facets";
import { Finder } from "./Finder";
import { TableCard } from "./TableCard";
import { type Exploration, useExploration } from "./useExploration";

function baselineName({ baselines, points }: Pick<Exploration, "baselines" | "points">): string {
  const chosen = baselines.groups.flatMap(({ baseline }) => baseline ?? []);
  const design = telling(points, baselines.designKeys);
  for (const keys of [design, design.filter(isHardware)]) {
    const [name, ...others] = distinct(chosen.map((point) => labelOf(point, keys)));
    if (name && others.length === 0) return name;
  }
  return "per group";
}

interface Props {
  title: string;
  points: readonly Point[];
  metrics: readonly Metric[];
}

export function Explorer({ title, points, metrics }: Props) {
  const view = useExploration(points, metrics);
  const { change, quantities, baselines, shown } = view;
  const [choosing, baselineDialog] = useDisclosure();
  const mixable = view.keys.some((key) => MIXABLE.includes(key));
  const warnings = useMemo(() => (mixable ? mixingWarnings(shown) : []), [mixable, shown]);
  const baseline = useMemo(() => baselineName({ baselines, points }), [baselines, points]);
  const usualGoal = quantities.get("energy_nj") ?? quantities.get("cycles");
  const goal =
    quantities.get(view.params.get("goal") ?? "") ?? (view.limits.length ? usualGoal : undefined);

  return (
    <Stack gap="sm">
      <Group justify="space-between" align="flex-start" gap="xs" wrap="nowrap">
        <Group gap={6}>
          <SearchField
            size="xs"
            w={170}
            label="Filter points"
            value={view.search}
            onChange={(q) => change({ q: q || null })}
          />
          <Facets view={view} />
        </Group>
        <Group gap={6} wrap="nowrap" flex="none">
          {view.keys.length > 0 && (
            <Button
              size="xs"
              maw={340}
              variant="default"
              leftSection={<IconRulerMeasure size={15} />}
              onClick={baselineDialog.open}
            >
              Baseline: {baseline}
            </Button>
          )}
          <Button
            size="xs"
            variant={goal ? "light" : "default"}
            leftSection={<IconTarget size={15} />}
            disabled={!usualGoal}
            aria-expanded={Boolean(goal)}
            onClick={() =>
              change(goal ? { goal: null, where: null } : { goal: usualGoal?.key ?? null })
            }
          >
            Find the best
          </Button>
        </Group>
      </Group>
      {warnings.length > 0 && (
        <Alert color="yellow" icon={<IconAlertTriangle />} py="xs">
          {warnings.join(" ")}
        </Alert>
      )}
      {goal && <Finder view={view} goal={goal} />}
      <ChartCard view={view} title={title} />
      <TableCard view={view} title={title} />
      {choosing && <BaselineDialog view={view} onClose={baselineDialog.close} />}
    </Stack>
  );
}
