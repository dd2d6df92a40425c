import { Button, Group, Menu, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { count } from "@/analysis/format";
import { mixingWarnings } from "@/analysis/mixing";
import { booktabs } from "@/analysis/tex/booktabs";
import { pointTable } from "@/analysis/tex/pointTable";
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

function Item({ name, help, onClick }: { name: string; help: string; onClick: () => void }) {
  return (
    <Menu.Item onClick={onClick}>
      {name}
      <Text size="xs" c="dimmed">
        {help}
      </Text>
    </Menu.Item>
  );
}

export function TableExport({ view, title }: { view: Exploration; title: string }) {
  const { shown, shownColumns } = view;
  const stem = fileStem(title);
  const fetched = useMutation({
    async mutationFn(format: ExportFormat) {
      const file = await exportPoints(
        shown.map(({ id }) => id),
        format,
      );
      if (format === "methods")
        showText("Methods paragraph", await file.text(), `${stem}-methods.txt`);
      else download(`${stem}.${format === "json" ? "json" : "csv"}`, file);
    },
  });
  const latex = () => {
    const table = pointTable([title, view.context].filter(Boolean).join(": "), shown, shownColumns);
    const notes = [...table.notes, ...mixingWarnings(shown)];
    showText("LaTeX table", booktabs({ ...table, notes }), `${stem}-table.tex`);
  };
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
        <Item
          name="CSV"
          help="Every input, metric and tool version"
          onClick={() => fetched.mutate("csv")}
        />
        <Item
          name="Spreadsheet CSV"
          help="Semicolons and decimal commas"
          onClick={() => fetched.mutate("spreadsheet")}
        />
        <Item
          name="JSON"
          help="With METRICS2.1 names where they exist"
          onClick={() => fetched.mutate("json")}
        />
        {shownColumns.length > 0 && (
          <Item name="LaTeX table" help="booktabs, with the columns shown" onClick={latex} />
        )}
        <Item
          name="Methods paragraph"
          help="Tools, library, clock and limits"
          onClick={() => fetched.mutate("methods")}
        />
      </Menu.Dropdown>
    </Menu>
  );
}
