import { Badge, Button, Card, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconDownload, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { formatBytes, formatNumber } from "@/analysis/format";
import { useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas } from "@/api/types";
import { useAction } from "@/api/useAction";
import { SharingBadge } from "@/ui/badges";
import { confirmThen } from "@/ui/confirm";
import { Page } from "@/ui/Page";
import { RenameButton } from "@/ui/RenameButton";
import { ShareButton } from "@/ui/ShareButton";
import { Loaded, Problem } from "@/ui/states";
import { TechnologyAdvice } from "@/ui/TechnologyAdvice";
import { AddTechnology } from "./AddTechnology";

type Technology = Schemas["LabTechnology"];

const STALE = ["technologies", "catalog", "studies", "study", "point"];

function facts({
  node_nm,
  voltage_v,
  clock_mhz,
  disk_bytes,
  owner,
  kind,
  version,
}: Technology): string {
  const parts = [
    kind === "fpga" && "FPGA",
    node_nm && `${node_nm} nm`,
    voltage_v && `${voltage_v} V`,
    `${clock_mhz} MHz by default`,
    disk_bytes && formatBytes(disk_bytes),
    owner && `added by ${owner}`,
    version && `version ${version}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function notes({ memory_energy: memory, no_energy, credit }: Technology): string[] {
  const energy =
    memory &&
    `SRAM: ${formatNumber(memory.read_fj_per_bit)} fJ a bit read, ${formatNumber(memory.write_fj_per_bit)} written (${memory.origin}).`;
  return [no_energy ? `No energy: ${no_energy}.` : energy, credit].filter((note): note is string =>
    Boolean(note),
  );
}

function TechnologyCard({ technology }: { technology: Technology }) {
  const { name, installed, origin, shared, can_edit, can_withdraw, can_rename } = technology;
  const { accounts, canSubmit } = useRights();
  const isDefault = useCatalog().data?.default_technology === name;
  const params = { path: { name } };
  const install = useAction(
    () => unwrap(api.POST("/api/v1/technologies/{name}/install", { params })),
    STALE,
    { inline: true },
  );
  const change = (body: Schemas["TechnologyChange"]) =>
    unwrap(api.PATCH("/api/v1/technologies/{name}", { params, body }));
  const remove = useAction(
    () => unwrap(api.DELETE("/api/v1/technologies/{name}", { params })),
    STALE,
  );
  const shareable = accounts && origin === "added";
  return (
    <Card component="section" aria-label={name} className="wrap-anywhere">
      <Stack gap={6} flex={1}>
        <Group gap="xs">
          <Title order={2}>{name}</Title>
          <Badge color={installed ? "teal" : "gray"}>
            {installed ? "Installed" : "Not installed"}
          </Badge>
          {isDefault && <Badge>Default</Badge>}
          {shareable && <SharingBadge shared={shared} />}
        </Group>
        <Text size="sm">{technology.help}</Text>
        <Text size="xs" fw={600}>
          {facts(technology)}
        </Text>
        {notes(technology).map((note) => (
          <Text key={note} size="xs" c="dimmed">
            {note}
          </Text>
        ))}
        {!installed && origin === "system" && <Text size="sm">{technology.remedy}</Text>}
        <Problem title="Could not install it" error={install.error} />
        <Group gap="xs" mt="auto" pt={4}>
          {!installed && origin === "download" && canSubmit && (
            <Button
              size="xs"
              leftSection={<IconDownload size={15} />}
              loading={install.isPending}
              onClick={() => install.mutate()}
            >
              Install
            </Button>
          )}
          {shareable && (shared ? can_withdraw : can_edit) && (
            <ShareButton shared={!shared} change={(to) => change({ shared: to })} stale={STALE} />
          )}
          {can_rename && (
            <RenameButton
              name={name.slice(name.indexOf("/") + 1)}
              rename={(to) => change({ name: to })}
              stale={STALE}
            />
          )}
          {installed && can_withdraw && origin !== "system" && (
            <Button
              size="xs"
              variant="default"
              loading={remove.isPending}
              onClick={() =>
                confirmThen(
                  `Remove ${name}?`,
                  "Its files are deleted. Results that used it stay." +
                    (shareable ? " Other people's studies that used it turn private." : ""),
                  "Remove",
                  () => remove.mutate(),
                )
              }
            >
              Remove
            </Button>
          )}
        </Group>
      </Stack>
    </Card>
  );
}

export function TechnologiesPage() {
  const technologies = useQuery({
    queryKey: ["technologies"],
    queryFn: () => unwrap(api.GET("/api/v1/technologies")),
  });
  const add = () =>
    modals.open({ title: "Add a cell library", size: 720, children: <AddTechnology /> });
  const actions = useRights().canSubmit && (
    <Button leftSection={<IconPlus size={16} />} onClick={add}>
      Add your own library
    </Button>
  );
  return (
    <Page
      narrow
      title="Technologies"
      lead="The cell libraries and FPGA families that cores are mapped to."
      actions={actions}
    >
      <TechnologyAdvice />
      <Loaded query={technologies} what="the technologies">
        {(all) => (
          <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
            {all.map((technology) => (
              <TechnologyCard key={technology.name} technology={technology} />
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Page>
  );
}
