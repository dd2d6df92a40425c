import { Button, Group, Select, Stack, Switch, Table, Text, Tooltip } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconPhotoDown } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useOutletContext } from "react-router";
import { type BarFigure, FLAG_MARK, isEmpty } from "@/analysis/figure";
import { fixed, formatNumber } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { api, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { Schemas, StudyDetail } from "@/api/types";
import { fileStem } from "@/ui/download";
import { FigureExport } from "@/ui/figure/FigureExport";
import { FigureView } from "@/ui/figure/FigureView";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { useUrl } from "@/ui/useUrl";

type Compared = Schemas["ComparedTable"];
type Cell = Schemas["Figure"];

function flagNotes(cells: readonly Cell[]): string[] {
  return distinct(cells.flatMap(({ flags }) => flags)).map((message) => `${FLAG_MARK} ${message}.`);
}

function rowFigure(
  context: string,
  { name: table, title, columns }: Compared,
  { name, figures }: Compared["rows"][number],
  log: boolean,
): BarFigure {
  const marks = (side: "ours" | "published") =>
    figures.flatMap((cell, x) => {
      const y = cell[side];
      return y === null || (log && y <= 0)
        ? []
        : [{ id: x, x, y, flagged: side === "ours" && cell.flags.length > 0 }];
    });
  const gaps = distinct(figures.flatMap(({ missing }) => missing ?? [])).map((reason) => {
    const where = columns.filter((_, x) => figures[x]?.missing === reason);
    return `Ours is missing for ${where.join(", ")}: ${reason}.`;
  });
  const hidden =
    log && figures.some(({ ours, published }) => (ours ?? 1) <= 0 || (published ?? 1) <= 0);
  return {
    kind: "bars",
    title: `${table}, ${title}: ${name}`,
    context,
    categories: columns,
    value: { title: name, log, format: formatNumber },
    series: [
      { name: "Ours", marks: marks("ours") },
      { name: "Published", marks: marks("published") },
    ],
    stacked: false,
    notes: [
      ...flagNotes(figures),
      ...gaps,
      ...(hidden ? ["Values that are not above 0 are left off a log axis."] : []),
    ],
  };
}

function Chart({ citation, technologies, tables }: Schemas["Comparison"]) {
  const library = technologies.length ? `our area and energy on ${technologies.join(", ")}; ` : "";
  const context = `${library}published figures from ${citation}`;
  const [params, change] = useUrl();
  const [exporting, dialog] = useDisclosure();
  const table = tables.find(({ name }) => name === params.get("table")) ?? tables[0];
  const row = table?.rows.find(({ name }) => name === params.get("row")) ?? table?.rows[0];
  const log = params.has("log");
  const figure = useMemo(
    () => table && row && rowFigure(context, table, row, log),
    [context, table, row, log],
  );
  if (!table || !row || !figure) return null;
  const button = (
    <Button
      size="xs"
      variant="default"
      leftSection={<IconPhotoDown size={15} />}
      disabled={isEmpty(figure)}
      onClick={dialog.open}
    >
      Export figure
    </Button>
  );
  return (
    <Section title="Ours beside the published" actions={button}>
      <Group align="flex-end" mb="sm">
        <Select
          size="xs"
          w={420}
          label="Table"
          data={tables.map(({ name, title }) => ({ value: name, label: `${name}: ${title}` }))}
          value={table.name}
          onChange={(name) => change({ table: name, row: null })}
        />
        <Select
          size="xs"
          w={320}
          label="Row"
          data={distinct(table.rows.map(({ name }) => name))}
          value={row.name}
          onChange={(name) => change({ row: name })}
        />
        <Switch
          size="xs"
          mb={7}
          label="Log scale"
          checked={log}
          onChange={() => change({ log: log ? null : "1" })}
        />
      </Group>
      {isEmpty(figure) ? (
        <Text size="sm">{figure.notes.join(" ")}</Text>
      ) : (
        <FigureView figure={figure} />
      )}
      {exporting && (
        <FigureExport
          figure={figure}
          name={fileStem(`${table.name} ${row.name}`)}
          onClose={dialog.close}
        />
      )}
    </Section>
  );
}

function Figures({ cell: { ours, published, ratio, missing, flags } }: { cell: Cell }) {
  return (
    <>
      {ours !== null && <b>{formatNumber(ours) + (flags.length ? FLAG_MARK : "")}</b>}
      {missing && (
        <Tooltip label={missing}>
          <Text
            span
            inherit
            c="dimmed"
            td="underline dotted"
            tabIndex={0}
            role="img"
            aria-label={`No value: ${missing}`}
          >
            n/a
          </Text>
        </Tooltip>
      )}
      {published !== null && (
        <Text size="xs" c="dimmed">
          published {formatNumber(published)}
          {ratio !== null && ` (${Math.abs(ratio) < 0.1 ? formatNumber(ratio) : fixed(ratio, 2)}×)`}
        </Text>
      )}
    </>
  );
}

function ComparedTable({ table: { name, title, why, columns, rows } }: { table: Compared }) {
  return (
    <Section title={`${name}: ${title}`} help={why}>
      <Table.ScrollContainer
        minWidth={0}
        type="native"
        tabIndex={0}
        role="group"
        aria-label={title}
      >
        <Table fz={13} verticalSpacing={4} aria-label={title}>
          <Table.Thead>
            <Table.Tr>
              <Table.Td />
              {columns.map((column) => (
                <Table.Th key={column} ta="right">
                  {column}
                </Table.Th>
              ))}
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map(({ name, figures }) => (
              <Table.Tr key={name}>
                <Table.Th scope="row">{name}</Table.Th>
                {figures.map((cell, index) => (
                  <Table.Td key={index} ta="right" style={{ verticalAlign: "top" }}>
                    <Figures cell={cell} />
                  </Table.Td>
                ))}
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
      <Text size="xs" c="dimmed">
        {flagNotes(rows.flatMap(({ figures }) => figures)).join(" ")}
      </Text>
    </Section>
  );
}

export function PublishedTab() {
  const { id, revision } = useOutletContext<StudyDetail>();
  const comparison = useQuery({
    queryKey: ["study", id, "comparison", revision],
    queryFn: () => unwrap(api.GET("/api/v1/studies/{study_id}/comparison", studyPath(id))),
    placeholderData: keepPreviousData,
  });
  return (
    <Loaded query={comparison} what="the published figures">
      {({ citation, technologies, tables }) => (
        <Stack gap="sm">
          <Text size="sm">
            {citation}
            <Text span display="block" size="xs" c="dimmed">
              Our figures are in bold
              {technologies.length > 0 && `, with area and energy on ${technologies.join(", ")}`}.
              Each ratio is ours over the published.
            </Text>
          </Text>
          <Chart {...{ citation, technologies, tables }} />
          {tables.map((table) => (
            <ComparedTable key={table.name} table={table} />
          ))}
        </Stack>
      )}
    </Loaded>
  );
}
