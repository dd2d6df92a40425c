import { Alert, Button, Group, Stack } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconAlertTriangle, IconRulerMeasure, IconTarget } from "@tabler/icons-react";
import { useMemo } from "react";
import { commonBaseline } from "@/analysis/baselineNames";
import { mixingWarnings } from "@/analysis/mixing";
import type { Point } from "@/analysis/point";
import type { Catalog, StudySummary } from "@/api/types";
import { SearchField } from "@/ui/SearchField";
import { BaselineDialog } from "./BaselineDialog";
import { OF_A_DEVICE } from "./chartChoice";
import { ChartCard } from "./ChartCard";
import { EarlierMethod } from "./EarlierMethod";
import { Facets } from "./Facets";
import { Finder } from "./Finder";
import { TableCard } from "./TableCard";
import { useExploration } from "./useExploration";

interface Props {
  studies: readonly StudySummary[];
  points: readonly Point[];
  catalog: Catalog;
}

export function Explorer({ studies, points, catalog }: Props) {
  const view = useExploration(points, catalog);
  const { change, quantities, baselines, shown } = view;
  const title = studies.map(({ name }) => name).join("; ");
  const [choosing, baselineDialog] = useDisclosure();
  const warnings = useMemo(() => mixingWarnings(shown), [shown]);
  const baseline = useMemo(() => commonBaseline(baselines, points) ?? "none", [baselines, points]);
  const usualGoal = ["energy_nj", "cycles", ...OF_A_DEVICE].flatMap(
    (key) => quantities.get(key) ?? [],
  )[0];
  const named = quantities.get(view.params.get("goal") ?? "");
  const unnamed = view.limits.length ? usualGoal : undefined;
  const goal = named?.better ? named : unnamed;

  return (
    <Stack gap="sm">
      <Group justify="space-between" align="flex-start" gap="xs">
        <Group gap={6} flex="1 1 18rem">
          <SearchField
            size="xs"
            w={170}
            label="Filter points"
            value={view.search}
            onChange={(q) => change({ q: q || null })}
          />
          <Facets view={view} />
        </Group>
        <Group gap={6}>
          {points.length > 1 && (
            <Button
              size="xs"
              maw="min(24rem, 100%)"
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
      <EarlierMethod studies={studies} points={points} catalog={catalog} />
      {warnings.length > 0 && (
        <Alert color="yellow" icon={<IconAlertTriangle />} py="xs">
          {warnings.join(" ")}
        </Alert>
      )}
      {goal && <Finder view={view} goal={goal} />}
      <ChartCard view={view} title={title} />
      <TableCard view={view} title={title} studies={studies} />
      {choosing && <BaselineDialog view={view} onClose={baselineDialog.close} />}
    </Stack>
  );
}
