import {
  Button,
  CloseButton,
  Group,
  NumberInput,
  Select,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { upperFirst } from "@mantine/hooks";
import { IconPlus } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { encodeLimit, type Limit } from "@/analysis/best";
import type { Quantity } from "@/analysis/columns";
import { extent } from "@/analysis/figure";
import { readQuestion } from "@/api/points";
import { Section } from "@/ui/Page";
import { Across } from "./Across";
import { Answers } from "./Answers";
import { columnLabel, columnOptions } from "./columnOptions";
import type { Exploration } from "./useExploration";

const limiting = (limits: readonly Limit[]) => ({
  where: limits.map(encodeLimit).join(",") || null,
});

/** What was understood, or why the question was refused. Both end once the goal or a limit is edited. */
function useAsking(view: Exploration, goal: Quantity) {
  const keyOf = (name: string, limits: readonly Limit[]) => `${name} ${limiting(limits).where}`;
  const current = keyOf(goal.key, view.limits);
  const ask = useMutation({
    meta: { inline: true },
    async mutationFn({ text }: { text: string; before: string }) {
      const question = await readQuestion(text);
      const needed = [question.goal, ...question.limits.map(({ key }) => key)];
      const absent = needed.find((key) => !view.quantities.has(key));
      if (absent) throw new Error(`no point here has a value for ${absent}`);
      view.change({ goal: question.goal, ...limiting(question.limits) });
      return question;
    },
  });
  const { data: asked, error, variables } = ask;
  return {
    ask: (text: string) => ask.mutate({ text, before: current }),
    pending: ask.isPending,
    understood: asked && keyOf(asked.goal, asked.limits) === current ? asked.understood : undefined,
    refusal: error && variables?.before === current ? upperFirst(error.message) : undefined,
  };
}

function Question({ ask, pending, understood, refusal }: ReturnType<typeof useAsking>) {
  const [text, setText] = useState("");
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        ask(text);
      }}
    >
      <Group gap="xs" align="flex-start">
        <TextInput
          flex={1}
          size="xs"
          aria-label="Question"
          placeholder="least energy under 35 kGE and 2 KB"
          value={text}
          error={refusal}
          onChange={(event) => setText(event.currentTarget.value)}
        />
        <Button size="xs" type="submit" disabled={!text.trim()} loading={pending}>
          Ask
        </Button>
      </Group>
      <Text size="xs" c="dimmed" mt={4} aria-live="polite">
        {understood && `Understood as: ${understood}.`}
      </Text>
    </form>
  );
}

function Limits({ view, goal }: { view: Exploration; goal: Quantity }) {
  const { limits, quantities, change } = view;
  const edit = (index: number, part: Partial<Limit>) =>
    change(limiting(limits.map((limit, at) => (at === index ? { ...limit, ...part } : limit))));
  /** A new limit starts where it excludes nothing. */
  const loosest = ({ key, better, value, scale }: Quantity): Limit => {
    const [low, high] = extent(view.points.flatMap((point) => value(point) ?? []));
    const bound = better === "higher" ? Math.floor(low) : Math.ceil(high);
    return {
      key,
      relation: better === "higher" ? ">=" : "<=",
      bound: Number.isFinite(bound) ? bound / scale : 0,
    };
  };
  const unused = ["area_kge", "memory_bytes", "cycles"].filter(
    (key) => !limits.some((limit) => limit.key === key),
  );
  const next = unused.flatMap((key) => quantities.get(key) ?? [])[0] ?? goal;
  const goals = [...quantities.values()]
    .filter(({ better }) => better)
    .map((column) => ({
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
        <Group key={index} gap="xs" role="group" aria-label={`Limit ${index + 1}`}>
          <Select
            flex="1 1 10rem"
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
          <Bound
            value={limit.bound}
            scale={quantities.get(limit.key)?.scale ?? 1}
            onChange={(bound) => edit(index, { bound })}
          />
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

interface BoundProps {
  value: number;
  /** A fraction is typed in per cent. */
  scale: number;
  onChange: (value: number) => void;
}

const rounded = (value: number) => Number(value.toPrecision(12));

/** Holds what is being typed, such as "3." or nothing, which the address cannot. */
function Bound({ value, scale, onChange }: BoundProps) {
  const [typed, setTyped] = useState<string | number>();
  const type = (text: string | number) => {
    setTyped(text);
    if (text !== "" && Number.isFinite(Number(text))) onChange(rounded(Number(text) / scale));
  };
  return (
    <NumberInput
      w={100}
      size="xs"
      aria-label="Bound"
      value={typed ?? rounded(value * scale)}
      onChange={type}
      onBlur={() => setTyped(undefined)}
    />
  );
}

export function Finder({ view, goal }: { view: Exploration; goal: Quantity }) {
  const asking = useAsking(view, goal);
  return (
    <Section
      title="Find the best point"
      help="One answer for each problem under each set of conditions. The limits also filter the chart and the table."
      actions={
        <CloseButton
          aria-label="Close the finder"
          onClick={() => view.change({ goal: null, where: null })}
        />
      }
    >
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="xl">
        <Stack gap="xs">
          <Question {...asking} />
          <Limits view={view} goal={goal} />
          <Across view={view} />
        </Stack>
        {/* Beside a refused question, the answers to an earlier one would mislead. */}
        {!asking.refusal && <Answers view={view} goal={goal} />}
      </SimpleGrid>
    </Section>
  );
}
