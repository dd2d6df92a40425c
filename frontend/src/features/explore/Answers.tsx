import { Anchor, Group, Table, Text } from "@mantine/core";
import { useMemo } from "react";
import { Link } from "react-router";
import { baselineText } from "@/analysis/baselineNames";
import { findBest } from "@/analysis/best";
import { type Quantity, valueText } from "@/analysis/columns";
import { count } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { type Input, labelOf } from "@/analysis/inputs";
import { passedOverText, type Rivals, rivals } from "@/analysis/rivals";
import { Flags } from "@/ui/badges";
import type { Exploration } from "./useExploration";

const MOST_ANSWERS = 12;

interface Props {
  view: Exploration;
  goal: Quantity;
}

interface RowProps extends Props {
  group: Rivals;
  /** The inputs that tell the groups apart. */
  apart: readonly Input[];
  /** The goal, and what the limits are on. */
  needed: readonly Quantity[];
}

function Answer({ view, goal, group, apart, needed }: RowProps) {
  const { best, nearest, feasible } = findBest(group, goal, view.limits, view.quantities);
  const point = best ?? nearest;
  const naming = view.naming.filter((input) => !apart.includes(input));
  const facts = point ? needed.map((column) => `${column.title} ${valueText(column, point)}`) : [];
  if (point && needed.some(({ kind }) => kind === "relative")) {
    facts.push(`against ${baselineText(view.baselines, point)}`);
  }
  const tally = [];
  if (best) tally.push(`Best of ${feasible}`);
  if (group.passedOver.length > 0) tally.push(passedOverText(group.passedOver));
  if (group.unjudged > 0) tally.push(`${count(group.unjudged, "point")} with no value not judged`);
  return (
    <Table.Tr data-best={best?.id}>
      <Table.Th scope="row">{labelOf(group.inputs, apart) || "All points"}</Table.Th>
      <Table.Td>
        <Group gap={6}>
          {!best && <span>{point ? "None within the limits. Closest:" : "No answer."}</span>}
          {point && (
            <Anchor component={Link} to={`/points/${point.id}`} inherit fw={600}>
              {labelOf(point.inputs, naming) || `#${point.id}`}
            </Anchor>
          )}
          {point && <Flags point={point} />}
        </Group>
        <Text size="xs">{facts.join(", ")}</Text>
        <Text size="xs" c="dimmed">
          {tally.join("; ")}
        </Text>
      </Table.Td>
    </Table.Tr>
  );
}

export function Answers({ view, goal }: Props) {
  const { candidates, rivalry, limits, quantities } = view;
  const { groups, apart, needed } = useMemo(() => {
    const needed = distinct([goal, ...limits.flatMap(({ key }) => quantities.get(key) ?? [])]);
    return { ...rivals(candidates, rivalry, needed), needed };
  }, [candidates, rivalry, goal, limits, quantities]);
  return (
    <div>
      <Table aria-label="Answers" verticalSpacing={6} fz={13}>
        <Table.Tbody>
          {groups.slice(0, MOST_ANSWERS).map((group, index) => (
            <Answer key={index} {...{ view, goal, group, apart, needed }} />
          ))}
        </Table.Tbody>
      </Table>
      {groups.length > MOST_ANSWERS && (
        <Text size="xs" c="dimmed" mt={4}>
          Filter to see the answers for {count(groups.length - MOST_ANSWERS, "more group")}.
        </Text>
      )}
    </div>
  );
}
