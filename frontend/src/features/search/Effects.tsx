import { Box, Group, Text } from "@mantine/core";
import { signed } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import type { Search, SearchReport } from "@/api/search";
import type { Catalog, Metric, Schemas } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";

type Effect = Schemas["Effect"];

const percent = (share: number) => `${signed(100 * share, 1)}%`;

function Change({ effect, metric, largest }: { effect: Effect; metric: Metric; largest: number }) {
  const change = effect.changes[metric.name];
  if (!change) return null;
  const { median, least, most } = change;
  const isBetter = median > 0 === (metric.better === "higher");
  return (
    <Group gap="xs" wrap="nowrap">
      <Box w={80} flex="none" visibleFrom="sm">
        <Box
          h={10}
          bdrs={2}
          w={`${(100 * Math.abs(median)) / largest}%`}
          bg={metric.better ? (isBetter ? "teal.7" : "orange.7") : "gray.6"}
        />
      </Box>
      <span style={{ whiteSpace: "nowrap" }}>
        {percent(median)}{" "}
        {least < most && (
          <Text span size="xs" c="dimmed">
            ({percent(least)} to {percent(most)})
          </Text>
        )}
      </span>
    </Group>
  );
}

interface Props {
  search: Search;
  report: SearchReport;
  catalog: Catalog;
}

export function Effects({ search, report: { effects, not_isolated }, catalog }: Props) {
  const names = distinct([...search.objectives, ...Object.keys(search.limits)]);
  const columns = names
    .flatMap((name) => catalog.metrics[name] ?? [])
    .map((metric) => {
      const sizes = effects.map(({ changes }) => Math.abs(changes[metric.name]?.median ?? 0));
      const largest = Math.max(...sizes) || 1;
      return [metric.title, (effect: Effect) => <Change {...{ effect, metric, largest }} />];
    });
  return (
    <Section
      title="Which choices matter"
      help="The median change, with its least and most, between measured designs that differ in that choice alone. An extension is compared on the best firmware that was measured with it and without. A change of a few per cent in energy may be the noise of synthesis."
    >
      <SimpleTable
        label="Effects"
        rows={effects}
        empty="No two measured designs differ in just one choice yet."
        right={["Pairs"]}
        columns={{
          Choice: ({ choice }) => choice,
          ...Object.fromEntries(columns),
          Pairs: ({ pairs }) => pairs,
        }}
      />
      {effects.length > 0 && not_isolated.length > 0 && (
        <Text size="xs" c="dimmed" mt="xs">
          No two measured designs differ only in: {not_isolated.join(", ")}.
        </Text>
      )}
    </Section>
  );
}
