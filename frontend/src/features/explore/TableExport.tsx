import { Button, Group, Menu, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { count } from "@/analysis/format";
import { exportPoints, type ExportFormat } from "@/api/points";
import { CopyBlock } from "@/ui/CopyBlock";
import { download, fileStem } from "@/ui/download";
import type { Exploration } from "./useExploration";

function showText(title: string, text: string, file: string) {
  modals.open({
    title,
    size: 860,
    children: (
      <Stack gap="sm">
        <CopyBlock text={text} label={title} />
        <Group>
          <Button leftSection={<IconDownload size={16} />} onClick={() => download(file, text)}>
            Download
          </Button>
        </Group>
      </Stack>
    ),
  });
}

interface Offer {
  format: ExportFormat;
  name: string;
  help: string;
  /** What follows the study's name in the file's. */
  ending: string;
  /** It is shown, to be copied, before it is saved. */
  isText?: boolean;
}

// prettier-ignore
const OFFERS: Offer[] = [
  { format: "csv", name: "CSV", help: "Every input, metric, ratio and tool version", ending: ".csv" },
  { format: "spreadsheet", name: "Spreadsheet CSV", help: "Semicolons and decimal commas", ending: "-spreadsheet.csv" },
  { format: "breakdowns", name: "Breakdowns CSV", help: "One row for each part of a metric", ending: "-breakdowns.csv" },
  { format: "json", name: "JSON", help: "With METRICS2.1 names where they exist", ending: ".json" },
  { format: "latex", name: "LaTeX table", help: "booktabs, with the columns shown", ending: "-table.tex", isText: true },
  { format: "methods", name: "Methods paragraph", help: "Tools, library, clock and limits", ending: "-methods.txt", isText: true },
];

export function TableExport({ view, title }: { view: Exploration; title: string }) {
  const { points, shown, shownColumns, choice } = view;
  const fetched = useMutation({
    async mutationFn({ format, name, ending, isText }: Offer) {
      const file = await exportPoints({
        format,
        point_ids: shown.map(({ id }) => id),
        // A baseline counts even when it is filtered out, or belongs to another of the studies.
        among: points.map(({ id }) => id),
        ...choice,
        pinned: [...choice.pinned],
        within: [...choice.within],
        columns: ["point", ...shownColumns.map(({ key }) => key)],
        title,
      });
      if (isText) showText(name, await file.text(), fileStem(title) + ending);
      else download(fileStem(title) + ending, file);
    },
  });
  return (
    <Menu>
      <Menu.Target>
        <Button
          size="xs"
          variant="default"
          leftSection={<IconDownload size={15} />}
          loading={fetched.isPending}
          disabled={shown.length === 0}
        >
          Export table
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>The {count(shown.length, "point")} on screen, in this order</Menu.Label>
        {OFFERS.map((offer) => (
          <Menu.Item key={offer.format} onClick={() => fetched.mutate(offer)}>
            {offer.name}
            <Text size="xs" c="dimmed">
              {offer.help}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
