import { Anchor, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import type { Standing, Suggestion } from "@/api/suggestions";
import { StatusBadge } from "@/ui/badges";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { FIGURES } from "./figures";

type Row = Standing & { title: string };

function rowsOf({ unchanged, proposals, standard }: Suggestion): Row[] {
  return [
    ...(unchanged ? [{ ...unchanged, title: "Unchanged" }] : []),
    ...proposals.flatMap(({ standing, number }) =>
      standing
        ? [
            {
              ...standing,
              title: `Proposal ${number}`,
            },
          ]
        : [],
    ),
    ...standard.map((standing) => ({ ...standing, title: "Standard extension" })),
  ];
}

/** Every design of the study against the unchanged firmware. */
export function Standings({ suggestion }: { suggestion: Suggestion }) {
  const rows = rowsOf(suggestion);
  const figures = Object.entries(FIGURES).filter(([, text]) => rows.some(text));
  return (
    <Section title="Against the unchanged firmware" help="Results has the charts and the exports.">
      <SimpleTable<Row>
        label="Designs"
        rows={rows}
        right={figures.map(([title]) => title)}
        columns={{
          Design: ({ point, title, status }) => (
            <Group gap="xs" wrap="nowrap">
              <Anchor component={Link} to={`/points/${point}`} inherit>
                {title}
              </Anchor>
              {status !== "done" && <StatusBadge status={status} />}
            </Group>
          ),
          Core: ({ label }) => label,
          Firmware: ({ implementation, rewritten }) =>
            rewritten ? `${implementation}, rewritten` : implementation,
          ...Object.fromEntries(figures.map(([title, text]) => [title, (row) => text(row) ?? "–"])),
        }}
      />
      {suggestion.standard.flatMap(({ point, label, warnings }) =>
        warnings.map((warning) => (
          <Text key={point + warning} size="xs" mt={4}>
            {label}: {warning}
          </Text>
        )),
      )}
    </Section>
  );
}
