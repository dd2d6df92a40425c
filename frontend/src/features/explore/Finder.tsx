import {
  Anchor,
  Button,
  CloseButton,
  Group,
  NumberInput,
  Select,
  SimpleGrid,
  Stack,
  Table,
  Text,
  TextInput,
} from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type SubmitEvent, useState } from "react";
import { Link } from "react-router";
import { type Quantity, valueText } from "@/analysis/columns";
import { encodeLimit, findBest, type Limit } from "@/analysis/constraints";
import { extent } from "@/analysis/figure";
import { rivals } from "@/analysis/figures/planes";
import { count } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { labelOf, telling } from "@/analysis/labels";
import { readQuestion } from "@/analysis/question";
import { Flags } from "@/ui/badges";
import { Section } from "@/ui/Page";
import { columnLabel, columnOptions } from "./columnOptions";
import type { Exploration } from "./useExploration";

const MOST_ANSWERS = 12;

const limiting = (limits: readonly Limit[]) => ({
  where: limits.map(encodeLimit).join(",") || null,
});

function Question({ view }: { view: Exploration }) {
  const [text, setText] = useState("");
  const [error, setError] = useState<string>();
  const ask = (event: SubmitEvent) => {
    event.preventDefault();
    try {
      const { goal, limits } = readQuestion(text);
      const absent = [goal, ...limits.map(({ key }) => key)].find(
        (key) => !view.quantities.has(key),
      );
      setError(absent && `No point here has a value for ${absent}.`);
      if (!absent) view.change({ goal, ...limiting(limits) });
    } catch (problem) {
      setError((problem as Error).message);
    }
  };
  return (
    <Group component="form" onSubmit={ask as () => void} gap="xs" align="flex-start">
      <TextInput
        flex={1}
        size="xs"
        aria-label="Question"
        placeholder="least energy under 35 kGE and 2 KB"
        value={text}
        error={error}
        onChange={(event) => setText(event.currentTarget.value)}
      />
      <Button size="xs" type="submit">
        Ask
      </Button>
    </Group>
  );
}

function Limits({ view, goal }: { view: Exploration; goal: Quantity }) {
  const { limits, quantities, change } = view;
  const edit = (index: number, part: Partial<Limit>) =>
    change(limiting(limits.map((limit, at) => (at === index ? { ...limit, ...part } : limit))));
  /** A new limit starts where it excludes nothing. */
  const loosest = ({ key, better, value }: Quantity): Limit => {
    const [low, high] = extent(view.points.flatMap((point) => value(point) ?? []));
    const bound = better === "lower" ? Math.ceil(high) : Math.floor(low);
    return {
      key,
      relation: better === "lower" ? "<=" : ">=",
      bound: Number.isFinite(bound) ? bound : 0,
    };
  };
  const unused = ["area_kge", "memory_bytes", "cycles"].filter(
    (key) => !limits.some((limit) => limit.key === key),
  );
  const next = unused.flatMap((key) => quantities.get(key) ?? [])[0] ?? goal;
  const goals = [...quantities.values()].map((column) => ({
    value: column.key,
    label: `${column.better === "lower" ? "Lowest" : "Highest"}: ${columnLabel(column)}`,
  }));
  return (
    <>
      <Select
        size="xs"
        aria-label="Goal"
        data={goals}
        value={goal.key}
        onChange={(key) => change({ goal: key })}
      />
      {limits.map((limit, index) => (
        <Group key={index} gap="xs" wrap="nowrap" role="group" aria-label={`Limit ${index + 1}`}>
          <Select
            flex={1}
            size="xs"
            aria-label="Limited metric"
            placeholder={limit.key}
            data={columnOptions(quantities.values())}
            value={limit.key}
            onChange={(key) => edit(index, loosest(quantities.get(key ?? "") ?? goal))}
          />
          <Select
            w={100}
            size="xs"
            aria-label="Relation"
            data={[
              { value: "<=", label: "at most" },
              { value: ">=", label: "at least" },
            ]}
            value={limit.relation}
            onChange={(value) => edit(index, { relation: value === "<=" ? "<=" : ">=" })}
          />
          <NumberField value={limit.bound} onChange={(bound) => edit(index, { bound })} />
          <CloseButton
            aria-label="Remove this limit"
            onClick={() => change(limiting(limits.toSpliced(index, 1)))}
          />
        </Group>
      ))}
      <Group>
        <Button
          size="compact-xs"
          variant="subtle"
          leftSection={<IconPlus size={13} />}
          onClick={() => change(limiting([...limits, loosest(next)]))}
        >
          Add a limit
        </Button>
      </Group>
    </>
  );
}

/** Holds what is being typed, such as "3." or nothing, which the address cannot. */
function NumberField({ value, onChange }: { value: number; onChange: (value: number) => void }) {
  const [typed, setTyped] = useState<string | number>();
  const type = (text: string | number) => {
    setTyped(text);
    if (text !== "" && Number.isFinite(Number(text))) onChange(Number(text));
  };
  return (
    <NumberInput
      w={100}
      size="xs"
      aria-label="Bound"
      value={typed ?? value}
      onChange={type}
      onBlur={() => setTyped(undefined)}
    />
  );
}

function Answers({ view, goal }: { view: Exploration; goal: Quantity }) {
  const { candidates, keys, limits, quantities } = view;
  const { shared, groups } = rivals({ points: candidates, keys });
  const groupNames = telling(candidates, shared);
  const designNames = telling(view.points, keys, shared);
  const shown = distinct([goal, ...limits.flatMap(({ key }) => quantities.get(key) ?? [])]);
  return (
    <div>
      <Table aria-label="Answers" verticalSpacing={6} fz={13}>
        <Table.Tbody>
          {groups.slice(0, MOST_ANSWERS).map((group) => {
            const { best, nearest, feasible, unknown } = findBest(group, goal, limits, quantities);
            const point = best ?? nearest;
            return (
              <Table.Tr key={group[0].id} data-best={best?.id}>
                <Table.Th scope="row">{labelOf(group[0], groupNames) || "All points"}</Table.Th>
                <Table.Td>
                  <Group gap={6}>
                    {!best && (
                      <span>
                        {point ? "None within the limits. Closest:" : "No point has these values."}
                      </span>
                    )}
                    {point && (
                      <Anchor component={Link} to={`/points/${point.id}`} inherit fw={600}>
                        {labelOf(point, designNames) || `#${point.id}`}
                      </Anchor>
                    )}
                    {point && <Flags point={point} />}
                  </Group>
                  {point && (
                    <Text size="xs" c="dimmed">
                      {shown
                        .map((column) => `${column.title} ${valueText(column, point)}`)
                        .join(" · ")}
                      {best && ` · best of ${feasible}`}
                      {unknown > 0 && ` · ${count(unknown, "point")} with no value not judged`}
                    </Text>
                  )}
                </Table.Td>
              </Table.Tr>
            );
          })}
        </Table.Tbody>
      </Table>
      {groups.length > MOST_ANSWERS && (
        <Text size="xs" c="dimmed" mt={4}>
          Filter to see the answers for {count(groups.length - MOST_ANSWERS, "more workload")}.
        </Text>
      )}
    </div>
  );
}

export function Finder({ view, goal }: { view: Exploration; goal: Quantity }) {
  return (
    <Section
      title="Find the best point"
      help="One answer for each workload and technology. The limits also filter the chart and the table."
      actions={
        <CloseButton
          aria-label="Close the finder"
          onClick={() => view.change({ goal: null, where: null })}
        />
      }
    >
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Stack gap="xs">
          <Question view={view} />
          <Limits view={view} goal={goal} />
        </Stack>
        <Answers view={view} goal={goal} />
      </SimpleGrid>
    </Section>
  );
}
