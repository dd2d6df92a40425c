import { Button, FileButton, Group, Paper, Select, Stack, Text, TextInput } from "@mantine/core";
import { IconFiles, IconFolder } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { count } from "@/analysis/format";
import { useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/useAction";
import { Form } from "@/ui/Form";
import { Section } from "@/ui/Page";
import { type Chosen, fromDialog, fromDrop } from "./dropped";
import { bodyOf, type Sending, UploadOutlook } from "./UploadOutlook";

const FOLDER = { webkitdirectory: "", "aria-label": "Folder" };
const NOTHING: Sending = { chosen: [], chosenAt: 0, name: "", algorithm: null };

export function UploadForm() {
  const algorithms = Object.values(useCatalog().data?.algorithms ?? {});
  const [sending, setSending] = useState(NOTHING);
  const { chosen } = sending;
  const [over, setOver] = useState(false);
  const upload = useAction<unknown, FormData>(
    () => {
      if (chosen.length === 0) throw new Error("Drop or choose the files first.");
      return unwrap(api.POST("/api/v1/uploads", { body: bodyOf(sending) }));
    },
    ["uploads", "catalog"],
    { inline: true, then: () => setSending({ ...NOTHING, chosenAt: sending.chosenAt + 1 }) },
  );
  const edit = (changes: Partial<Sending>) => {
    setSending((before) => ({ ...before, ...changes }));
    if (upload.error) upload.reset();
  };
  const setChosen = (files: Chosen[]) => edit({ chosen: files, chosenAt: sending.chosenAt + 1 });
  const chooser = (label: string, icon: ReactNode, inputProps: object) => (
    // A new input for each choice, so that the same files can be chosen again after an edit.
    <FileButton
      key={`${label} ${sending.chosenAt}`}
      multiple
      inputProps={inputProps}
      onChange={(files) => setChosen(fromDialog(files))}
    >
      {(props) => (
        <Button {...props} size="xs" variant="default" leftSection={icon}>
          {label}
        </Button>
      )}
    </FileButton>
  );

  return (
    <Section
      title="Upload"
      help="C or assembly, an ELF, or an extension's folder with its extension.toml."
    >
      <Form action={upload} verb="Upload">
        <Paper
          p="lg"
          role="group"
          aria-label="Drop zone"
          bg={over ? "var(--mantine-primary-color-light)" : "var(--page)"}
          bd="2px dashed var(--mantine-color-default-border)"
          onDragLeave={() => setOver(false)}
          onDragOver={(event) => {
            event.preventDefault();
            setOver(true);
          }}
          onDrop={(event) => {
            event.preventDefault();
            setOver(false);
            void fromDrop(event.dataTransfer).then(setChosen);
          }}
        >
          <Stack gap="xs" align="center" ta="center">
            <Text size="sm" fw={600}>
              {chosen.length
                ? `${count(chosen.length, "file")} chosen`
                : "Drop a folder, a zip or files here"}
            </Text>
            <Text size="xs" c="dimmed" lineClamp={4} className="wrap-anywhere">
              {chosen.map(({ path }) => path).join(", ")}
            </Text>
            <Group gap="xs" justify="center">
              {chooser("Choose a folder", <IconFolder size={15} />, FOLDER)}
              {chooser("Choose files", <IconFiles size={15} />, { "aria-label": "Files" })}
            </Group>
          </Stack>
        </Paper>
        <TextInput
          value={sending.name}
          onChange={(event) => edit({ name: event.currentTarget.value })}
          label="Name"
          description="A name that you already have gets a new version."
          placeholder="The manifest's, or the folder's"
        />
        <Select
          value={sending.algorithm}
          onChange={(algorithm) => edit({ algorithm })}
          label="It implements"
          description="Its output must then equal that algorithm's reference model."
          placeholder="None of these"
          searchable
          allowDeselect
          data={algorithms.filter(({ kind }) => kind !== "program").map(({ name }) => name)}
        />
        {chosen.length > 0 && !upload.error && <UploadOutlook sending={sending} />}
      </Form>
    </Section>
  );
}
