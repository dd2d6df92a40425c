import {
  Button,
  Card,
  Checkbox,
  Group,
  Popover,
  SimpleGrid,
  Stack,
  Switch,
  Text,
  Title,
} from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { IconColumns3, IconFilterOff } from "@tabler/icons-react";
import { Link } from "react-router";
import { chooseBaselines } from "@/analysis/baselines";
import { count, fixed } from "@/analysis/format";
import type { StudySummary } from "@/api/types";
import { Empty } from "@/ui/states";
import { BestBuild } from "./BestBuild";
import { columnOptions } from "./columnOptions";
import { MapForSpeed } from "./MapForSpeed";
import { MissingBaselines } from "./MissingBaselines";
import { PointTable } from "./PointTable";
import { RouteButton } from "@/ui/RouteButton";
import { selecting } from "./selection";
import { TableExport } from "./TableExport";
import { type Exploration, FACET } from "./useExploration";

function ColumnChooser({ view }: { view: Exploration }) {
  const shown = view.chosenColumns.map(({ key }) => key);
  const choose = (keys: string[]) => {
    const isInput = (key: string) => view.columns.get(key)?.kind === "input";
    view.change({
      cols: [...keys.filter(isInput), ...keys.filter((key) => !isInput(key))].join(","),
    });
  };
  return (
    <Popover position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <Button size="xs" variant="default" leftSection={<IconColumns3 size={15} />}>
          Columns
        </Button>
      </Popover.Target>
      <Popover.Dropdown mah="60vh" style={{ overflowY: "auto" }}>
        <Checkbox.Group value={shown} onChange={choose}>
          <Stack gap="sm">
            {columnOptions(view.columns.values()).map(({ group, items }) => (
              <div key={group}>
                <Text size="xs" fw={600} c="dimmed" mb={6}>
                  {group}
                </Text>
                <SimpleGrid cols={{ base: 2, md: 4 }} verticalSpacing={6}>
                  {items.map((item) => (
                    <Checkbox key={item.value} size="xs" {...item} />
                  ))}
                </SimpleGrid>
              </div>
            ))}
          </Stack>
        </Checkbox.Group>
        <Button
          mt="sm"
          size="compact-xs"
          variant="subtle"
          onClick={() => view.change({ cols: null })}
        >
          Back to the usual columns
        </Button>
      </Popover.Dropdown>
    </Popover>
  );
}

function SelectionBar({ view }: { view: Exploration }) {
  const { change, params } = view;
  const ids = [...view.selected].filter((id) => view.byId.has(id));
  const [first, second] = ids;
  if (first === undefined) return null;
  const makeBaseline = () => {
    change({ ...selecting([]), base: String(first), pin: null });
    const choice = { ...view.choice, baseline: first, pinned: [] };
    const baselines = chooseBaselines(view.points, view.inputs, choice);
    const against = view.points.filter(
      (point) => point.id !== first && baselines.of(point)?.id === first,
    );
    notifications.show({
      message: against.length
        ? `#${first} is now the baseline of ${count(against.length, "other point")}.`
        : `No other point is compared with #${first}: each has this design on its own workload and conditions. To compare them all with it, open Baseline.`,
    });
  };
  return (
    <Group gap="xs">
      <Text size="sm" fw={600}>
        {fixed(ids.length, 0)} selected
      </Text>
      <Switch
        size="xs"
        label="Show only these"
        checked={params.has("only")}
        onChange={(event) => change({ only: event.currentTarget.checked ? "1" : null })}
      />
      {ids.length === 1 && (
        <Button size="compact-xs" variant="light" onClick={makeBaseline}>
          Use as baseline
        </Button>
      )}
      {ids.length === 2 && (
        <Button
          size="compact-xs"
          variant="light"
          component={Link}
          to={`/points/${first}/versus/${second}`}
        >
          Side by side
        </Button>
      )}
      <RouteButton compact ids={ids} label="Route these" />
      <Button size="compact-xs" variant="subtle" onClick={() => change(selecting([]))}>
        Clear selection
      </Button>
    </Group>
  );
}

interface Props {
  view: Exploration;
  title: string;
  studies: readonly StudySummary[];
}

export function TableCard({ view, title, studies }: Props) {
  const { shown, points, facets } = view;
  const total = count(points.length, "point");
  const facetsOff = Object.fromEntries([...facets.keys()].map(({ key }) => [FACET + key, null]));
  const clear = () => view.change({ ...facetsOff, q: null, where: null, only: null });
  return (
    <Card component="section" aria-label="Table" px={0} pb={4}>
      <Group justify="space-between" px="md" mb={4}>
        <Group gap="lg">
          <Title order={2} aria-live="polite">
            {shown.length === points.length ? total : `${fixed(shown.length, 0)} of ${total}`}
          </Title>
          <SelectionBar view={view} />
        </Group>
        <Group gap="xs">
          <ColumnChooser view={view} />
          <TableExport view={view} title={title} />
        </Group>
      </Group>
      <MissingBaselines view={view} studies={studies} />
      <BestBuild view={view} studies={studies} />
      <MapForSpeed view={view} studies={studies} />
      {shown.length > 0 ? (
        <PointTable view={view} />
      ) : (
        <Empty
          icon={IconFilterOff}
          title="No point passes the filters"
          action={<Button onClick={clear}>Clear the filters</Button>}
        />
      )}
    </Card>
  );
}
