import { ActionIcon, Button, Group, Menu, Stack, Textarea, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import {
  IconArchive,
  IconArrowsDiff,
  IconCopy,
  IconDots,
  IconDownload,
  IconLock,
  IconPencil,
  IconPlus,
  IconTrash,
  IconUsers,
} from "@tabler/icons-react";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useMatch, useNavigate } from "react-router";
import { count } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import { studyPath } from "@/api/studies";
import type { Schemas, StudySummary } from "@/api/types";
import { useAction } from "@/api/useAction";
import { confirmThen } from "@/ui/confirm";
import { download, fileStem } from "@/ui/download";
import { Problem } from "@/ui/states";
import { useUrl } from "@/ui/useUrl";

const update = (id: string) => (body: Schemas["StudyChange"]) =>
  unwrap(api.PATCH("/api/v1/studies/{study_id}", { ...studyPath(id), body }));

function EditForm({ study }: { study: StudySummary }) {
  const [name, setName] = useState(study.name);
  const [notes, setNotes] = useState(study.notes);
  const save = useAction(update(study.id), ["study", "studies", "point"], {
    inline: true,
    then: () => modals.closeAll(),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ name, notes });
      }}
    >
      <Stack>
        <TextInput
          label="Name"
          data-autofocus
          required
          withAsterisk={false}
          maxLength={200}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Textarea
          label="Notes"
          autosize
          minRows={4}
          maxRows={14}
          value={notes}
          onChange={(event) => setNotes(event.currentTarget.value)}
        />
        <Problem title="Not saved" error={save.error} />
        <Group justify="flex-end">
          <Button type="submit" loading={save.isPending}>
            Save
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function StudyMenu({ study }: { study: StudySummary }) {
  const { id, name, can_edit, can_withdraw, shared } = study;
  const { accounts, canSubmit } = useRights();
  const navigate = useNavigate();
  const [, change] = useUrl();
  const client = useQueryClient();
  const onItsPage = useMatch("/studies/:id/*") !== null;
  const share = useAction(update(id), ["study", "studies"]);
  const remove = useAction(
    () => unwrap(api.DELETE("/api/v1/studies/{study_id}", studyPath(id))),
    ["studies"],
    {
      async then() {
        if (onItsPage) await navigate("/");
        else
          change({
            study: new URLSearchParams(location.search)
              .getAll("study")
              .filter((each) => each !== id),
          });
        for (const key of ["study", "rows"]) client.removeQueries({ queryKey: [key, id] });
      },
    },
  );
  const archive = useAction(async () => {
    const zip = api.GET("/api/v1/studies/{study_id}/archive.zip", {
      ...studyPath(id),
      parseAs: "blob",
    });
    download(`${fileStem(name)}.zip`, await unwrap(zip));
  }, []);
  const edit = () =>
    modals.open({ title: "Rename or annotate", size: "lg", children: <EditForm study={study} /> });
  const askToDelete = () =>
    confirmThen(
      "Delete this study?",
      `"${name}" and its ${count(study.counts.total, "point")} will be gone for good.`,
      "Delete",
      () => remove.mutate(),
    );

  return (
    <Menu>
      <Menu.Target>
        <ActionIcon
          variant={onItsPage ? "default" : "subtle"}
          color="gray"
          size={onItsPage ? 36 : "md"}
          aria-label={`Actions for ${name}`}
        >
          <IconDots size={18} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {can_edit && (
          <>
            <Menu.Item leftSection={<IconPencil size={16} />} onClick={edit}>
              Rename or annotate
            </Menu.Item>
            <Menu.Item
              leftSection={<IconPlus size={16} />}
              component={Link}
              to={`/studies/${id}/extend`}
            >
              Add sweeps
            </Menu.Item>
          </>
        )}
        {canSubmit && (
          <Menu.Item
            leftSection={<IconCopy size={16} />}
            component={Link}
            to={`/studies/${id}/duplicate`}
          >
            Duplicate
          </Menu.Item>
        )}
        <Menu.Item
          leftSection={<IconArrowsDiff size={16} />}
          component={Link}
          to={`/compare?study=${id}`}
        >
          Compare with others
        </Menu.Item>
        <Menu.Item
          leftSection={<IconDownload size={16} />}
          component="a"
          href={`/api/v1/studies/${id}/study.toml`}
          download
        >
          Save as TOML
        </Menu.Item>
        <Menu.Item leftSection={<IconArchive size={16} />} onClick={() => archive.mutate()}>
          Archive for reviewers
        </Menu.Item>
        {accounts && (shared ? can_withdraw : can_edit) && (
          <Menu.Item
            leftSection={shared ? <IconLock size={16} /> : <IconUsers size={16} />}
            onClick={() => share.mutate({ shared: !shared })}
          >
            {shared ? "Make private" : "Share with the lab"}
          </Menu.Item>
        )}
        {can_edit && (
          <Menu.Item color="red" leftSection={<IconTrash size={16} />} onClick={askToDelete}>
            Delete
          </Menu.Item>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
