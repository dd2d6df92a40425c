import { Anchor, Badge, Button, Card, Group, Stack, Text, Title } from "@mantine/core";
import { Link } from "react-router";
import { count, formatBytes, formatDate, humanise } from "@/analysis/format";
import { useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas } from "@/api/types";
import { useAction } from "@/api/useAction";
import { SharingBadge } from "@/ui/badges";
import { confirmThen } from "@/ui/confirm";
import { RenameButton } from "@/ui/RenameButton";
import { ShareButton } from "@/ui/ShareButton";
import { SimpleTable } from "@/ui/SimpleTable";

type Upload = Schemas["LabUpload"];
type Version = Schemas["UploadVersion"];

const STALE = ["uploads", "catalog", "studies", "study", "point"];

const change = (name: string, body: Schemas["UploadChange"]) =>
  unwrap(api.PATCH("/api/v1/uploads/{name}", { params: { path: { name } }, body }));

/** One person's version, whoever else holds the same. */
const exactName = ({ full_name, name }: Upload, { id }: Version) =>
  full_name + id.slice(name.length);

/** The composer with this version chosen: by name where the name means it, and else pinned. */
function useStudyAddress({ address, kind }: Upload) {
  const meant = useCatalog().data?.current[address];
  return ({ id, claims }: Version) => {
    const name = meant === id ? address : id;
    if (kind === "extension") return `/new?${new URLSearchParams({ extension: name })}`;
    const firmware = claims ? { algorithm: claims, implementation: name } : undefined;
    return `/new?${new URLSearchParams(firmware ?? { algorithm: name })}`;
  };
}

function useDeleting() {
  const { accounts } = useRights();
  const remove = useAction(
    (name: string) => unwrap(api.DELETE("/api/v1/uploads/{name}", { params: { path: { name } } })),
    STALE,
  );
  const others = accounts ? " Other people's studies that used it turn private." : "";
  return (shown: string, name: string) => () =>
    confirmThen(
      `Delete ${shown}?`,
      `Its files are deleted. Results that used it stay.${others}`,
      "Delete",
      () => remove.mutate(name),
    );
}

function VersionActions({ upload, version }: { upload: Upload; version: Version }) {
  const { accounts, canSubmit } = useRights();
  const studyAddress = useStudyAddress(upload);
  const askToDelete = useDeleting();
  const name = exactName(upload, version);
  const toggle = useAction(() => change(name, { shared: !version.shared }), STALE);
  const several = upload.versions.length > 1;
  const verb = version.shared ? "Withdraw" : "Share";
  return (
    <Group gap="sm" justify="flex-end" wrap="nowrap">
      {canSubmit && version !== upload.versions[0] && (
        <Anchor component={Link} to={studyAddress(version)} inherit>
          Use
        </Anchor>
      )}
      {accounts && several && (version.shared ? upload.can_withdraw : upload.can_edit) && (
        <Anchor
          component="button"
          inherit
          aria-label={`${verb} ${version.id}`}
          onClick={() => toggle.mutate()}
        >
          {verb}
        </Anchor>
      )}
      <Anchor href={`/api/v1/uploads/${encodeURI(name)}/files.zip`} download inherit>
        Download
      </Anchor>
      {upload.can_withdraw && several && (
        <Anchor
          component="button"
          c="red"
          inherit
          aria-label={`Delete ${version.id}`}
          onClick={askToDelete(version.id, name)}
        >
          Delete
        </Anchor>
      )}
    </Group>
  );
}

export function UploadCard({ upload }: { upload: Upload }) {
  const { name, full_name, address, kind, owner, shared, versions } = upload;
  const { accounts, canSubmit } = useRights();
  const studyAddress = useStudyAddress(upload);
  const askToDelete = useDeleting();
  const [latest] = versions;
  const title = address.includes("/") ? address : name;
  const anyShared = versions.some((version) => version.shared);
  const sharing = { change: (to: boolean) => change(full_name, { shared: to }), stale: STALE };
  const standing = (version: Version) => {
    const place = version.pinned_only ? "only by its version" : version === latest && "latest";
    const audience = accounts && versions.length > 1 && (version.shared ? "shared" : "private");
    const words = [place, audience].filter(Boolean).join(", ");
    return words ? ` (${words})` : "";
  };
  return (
    <Card component="section" aria-label={title}>
      <Stack gap="xs">
        <Group gap="xs" className="wrap-anywhere">
          <Title order={2}>{title}</Title>
          <Badge color="gray">{humanise(kind)}</Badge>
          {accounts && <SharingBadge shared={anyShared} />}
          <Text size="xs" c="dimmed">
            {owner}
          </Text>
        </Group>
        <Text size="sm" className="wrap-anywhere">
          {latest?.summary}
        </Text>
        <SimpleTable
          label={`Versions of ${title}`}
          rows={versions}
          right={["Actions"]}
          columns={{
            Version: (version) => version.id + standing(version),
            Added: ({ added_at }) => formatDate(added_at),
            Files: ({ files, disk_bytes }) => (
              <span
                title={files.join("\n")}
              >{`${count(files.length, "file")}, ${formatBytes(disk_bytes)}`}</span>
            ),
            Actions: (version) => <VersionActions upload={upload} version={version} />,
          }}
        />
        <Group gap="xs">
          {canSubmit && latest && (
            <Button size="xs" variant="light" component={Link} to={studyAddress(latest)}>
              Use in a study
            </Button>
          )}
          {accounts && upload.can_edit && !shared && (
            <ShareButton
              shared
              {...sharing}
              label={anyShared ? "Share the latest too" : undefined}
            />
          )}
          {accounts && upload.can_withdraw && anyShared && (
            <ShareButton shared={false} {...sharing} />
          )}
          {upload.can_rename && (
            <RenameButton
              name={name}
              rename={(to) => change(full_name, { name: to })}
              stale={STALE}
            />
          )}
          {upload.can_withdraw && (
            <Button size="xs" variant="default" onClick={askToDelete(title, full_name)}>
              Delete
            </Button>
          )}
        </Group>
      </Stack>
    </Card>
  );
}
