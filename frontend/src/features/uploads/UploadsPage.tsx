import { Alert, Anchor, Badge, Button, Card, Grid, Group, Stack, Text, Title } from "@mantine/core";
import { IconCode, IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { count, formatBytes, formatDate, humanise } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas } from "@/api/types";
import { useAction } from "@/api/useAction";
import { SharingBadge } from "@/ui/badges";
import { confirmThen } from "@/ui/confirm";
import { Page } from "@/ui/Page";
import { ShareButton } from "@/ui/ShareButton";
import { SimpleTable } from "@/ui/SimpleTable";
import { Empty, Loaded } from "@/ui/states";
import { UploadForm } from "./UploadForm";

type Upload = Schemas["LabUpload"];
type Version = Schemas["UploadVersion"];

const STALE = ["uploads", "catalog", "studies", "study"];

/** The composer with this upload chosen: the latest version by name, an older one pinned. */
function studyAddress({ name, kind, versions }: Upload, version: Version): string {
  const chosen = version === versions[0] ? name : version.id;
  if (kind === "extension") return `/new?${new URLSearchParams({ extension: chosen })}`;
  const firmware = version.claims
    ? { algorithm: version.claims, implementation: chosen }
    : undefined;
  return `/new?${new URLSearchParams(firmware ?? { algorithm: chosen })}`;
}

function UploadCard({ upload }: { upload: Upload }) {
  const { name, kind, owner, shared, can_edit, versions } = upload;
  const { accounts, canSubmit } = useRights();
  const share = useAction(
    () =>
      unwrap(
        api.PATCH("/api/v1/uploads/{name}", {
          params: { path: { name } },
          body: { shared: !shared },
        }),
      ),
    STALE,
  );
  const remove = useAction(
    (name: string) => unwrap(api.DELETE("/api/v1/uploads/{name}", { params: { path: { name } } })),
    STALE,
  );
  const askToDelete = (what: string) => () =>
    confirmThen(
      `Delete ${what}?`,
      "Its files are deleted. Results that used it stay.",
      "Delete",
      () => remove.mutate(what),
    );
  const [latest] = versions;
  const actions = (version: Version) => (
    <Group gap="sm" justify="flex-end" wrap="nowrap">
      {canSubmit && version !== latest && (
        <Anchor component={Link} to={studyAddress(upload, version)} inherit>
          Use
        </Anchor>
      )}
      <Anchor href={`/api/v1/uploads/${encodeURIComponent(version.id)}/files.zip`} download inherit>
        Download
      </Anchor>
      {can_edit && versions.length > 1 && (
        <Anchor
          component="button"
          c="red"
          inherit
          aria-label={`Delete ${version.id}`}
          onClick={askToDelete(version.id)}
        >
          Delete
        </Anchor>
      )}
    </Group>
  );
  return (
    <Card component="section" aria-label={name}>
      <Stack gap="xs">
        <Group gap="xs" className="wrap-anywhere">
          <Title order={2}>{name}</Title>
          <Badge color="gray">{humanise(kind)}</Badge>
          {accounts && <SharingBadge shared={shared} />}
          <Text size="xs" c="dimmed">
            {owner}
          </Text>
        </Group>
        <Text size="sm" className="wrap-anywhere">
          {latest?.summary}
        </Text>
        <SimpleTable
          label={`Versions of ${name}`}
          rows={versions}
          right={["Actions"]}
          columns={{
            Version: (version) => version.id + (version === latest ? " (latest)" : ""),
            Added: ({ added_at }) => formatDate(added_at),
            Files: ({ files, disk_bytes }) => (
              <span
                title={files.join("\n")}
              >{`${count(files.length, "file")}, ${formatBytes(disk_bytes)}`}</span>
            ),
            Actions: actions,
          }}
        />
        <Group gap="xs">
          {canSubmit && latest && (
            <Button size="xs" variant="light" component={Link} to={studyAddress(upload, latest)}>
              Use in a study
            </Button>
          )}
          {accounts && can_edit && <ShareButton shared={shared} toggle={share} />}
          {can_edit && (
            <Button size="xs" variant="default" onClick={askToDelete(name)}>
              Delete
            </Button>
          )}
        </Group>
      </Stack>
    </Card>
  );
}

export function UploadsPage() {
  const { canSubmit } = useRights();
  const uploads = useQuery({
    queryKey: ["uploads"],
    queryFn: () => unwrap(api.GET("/api/v1/uploads")),
  });
  return (
    <Page
      narrow
      title="Your own"
      lead="Firmware and extensions of your own, measured by the same rules as the built-in ones."
      actions={["firmware", "extension"].map((kind) => (
        <Button
          key={kind}
          variant="default"
          leftSection={<IconDownload size={16} />}
          component="a"
          href={`/api/v1/templates/${kind}.zip`}
          download
        >
          {humanise(kind)} template
        </Button>
      ))}
    >
      <Loaded query={uploads} what="the uploads">
        {({ items, off }) => (
          <Grid gutter="sm">
            {canSubmit && (
              <Grid.Col span={{ base: 12, md: 4 }}>
                {off ? <Alert color="yellow">{off}</Alert> : <UploadForm />}
              </Grid.Col>
            )}
            <Grid.Col span={{ base: 12, md: canSubmit ? 8 : 12 }}>
              <Stack gap="sm">
                {items.map((upload) => (
                  <UploadCard key={upload.name} upload={upload} />
                ))}
                {items.length === 0 && (
                  <Empty icon={IconCode} title="Nothing is uploaded yet">
                    A template is a working folder to start from.
                  </Empty>
                )}
              </Stack>
            </Grid.Col>
          </Grid>
        )}
      </Loaded>
    </Page>
  );
}
