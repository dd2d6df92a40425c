import { Grid, Stack, Table, Text } from "@mantine/core";
import { metricColumn, titleWithUnit } from "@/analysis/columns";
import { groupBy } from "@/analysis/groups";
import { inputsOf } from "@/analysis/inputs";
import { toPoint } from "@/analysis/point";
import type { Catalog, PointDetail } from "@/api/types";
import { CopyBlock } from "@/ui/CopyBlock";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Value } from "@/ui/Value";
import { Builds } from "./Builds";
import { factsOf } from "./facts";
import { Output } from "./Output";
import { Calls, OverSeeds } from "./SeveralRuns";

const MEASURES = ["cycles", "area", "energy", "layout"];

function outputsOf(detail: PointDetail, catalog: Catalog): [string, number][] {
  const operation = catalog.algorithms[detail.algorithm]?.operations[detail.operation];
  return operation?.outputs.map((name) => [name, operation.lengths[name] ?? 0]) ?? [];
}

function Pairs({ label, pairs }: { label: string; pairs: Iterable<[string, string]> }) {
  return (
    <Table
      aria-label={label}
      fz={13}
      verticalSpacing={3}
      horizontalSpacing={0}
      withRowBorders={false}
    >
      <Table.Tbody>
        {[...pairs].map(([name, value]) => (
          <Table.Tr key={name}>
            <Table.Th scope="row" fw={400} fz={13} w="45%">
              {name}
            </Table.Th>
            <Table.Td className="wrap-anywhere">{value}</Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}

export function Overview({ point: detail, catalog }: { point: PointDetail; catalog: Catalog }) {
  const point = toPoint(detail, catalog.inputs);
  const columns = Object.values(catalog.metrics)
    .sort((a, b) => MEASURES.indexOf(a.measure) - MEASURES.indexOf(b.measure))
    .map(metricColumn);
  const absent = columns.filter((column) => column.value(point) === null);
  return (
    <Grid gutter="sm">
      <Grid.Col span={{ base: 12, md: 8 }}>
        <Stack gap="sm">
          {detail.device && <Calls device={detail.device} />}
          {detail.over_seeds && <OverSeeds found={detail.over_seeds} catalog={catalog} />}
          {detail.build?.goal && <Builds build={detail.build} />}
          <Section title="Metrics">
            <SimpleTable
              label="Metrics"
              rows={columns.filter((column) => !absent.includes(column))}
              empty="None. A point reports nothing until its output has been checked."
              right={["Value"]}
              columns={{
                Metric: ({ title }) => title,
                Value: (column) => (
                  <b style={{ whiteSpace: "nowrap" }}>
                    <Value column={column} point={point} />
                  </b>
                ),
                Unit: ({ unit }) => unit,
                Method: ({ help }) => (
                  <Text size="xs" c="dimmed">
                    {help}
                  </Text>
                ),
              }}
            />
          </Section>
          <Section title="Repeat it" help="The same measurement from a terminal, with no server.">
            <CopyBlock text={detail.command} label="Command" />
          </Section>
          <Section title="Missing values">
            <SimpleTable
              label="Missing values"
              rows={[...groupBy(absent, (column) => column.why(point))]}
              empty="None."
              columns={{
                Reason: ([why]) => why,
                Metrics: ([, group]) => group.map(titleWithUnit).join(", "),
              }}
            />
          </Section>
        </Stack>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 4 }}>
        <Stack gap="sm">
          {detail.output_hex && (
            <Output
              hex={detail.output_hex}
              pointId={detail.id}
              parts={outputsOf(detail, catalog)}
            />
          )}
          <Section title="Inputs">
            <Pairs
              label="Inputs"
              pairs={factsOf(detail, inputsOf([point], catalog.inputs), catalog)}
            />
          </Section>
          <Section title="Tools">
            <Pairs label="Tools" pairs={Object.entries(detail.tools)} />
          </Section>
        </Stack>
      </Grid.Col>
    </Grid>
  );
}
