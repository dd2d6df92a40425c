import {
  Button,
  FileInput,
  Group,
  List,
  NumberInput,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
} from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconUpload } from "@tabler/icons-react";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import { useAction } from "@/api/useAction";
import { Form } from "@/ui/Form";

const FILES = {
  liberty: [
    "Liberty files",
    "The corner for mapping and timing: one file or several, plain or gzipped, and any they include.",
  ],
  power_liberty: ["Liberty files for power", "Optional: another corner for energy."],
  lef: ["LEF files", "Optional: gives the footprints, which count where Liberty areas differ."],
  physical: ["Physical settings", "Optional: one TOML file. With the LEF files, it allows layout."],
  extraction: ["Extraction rules", "Optional: one OpenRCX file, for detailed routing."],
};

const NUMBERS = {
  node_nm: ["Node (nm)", "Picks a memory energy and SRAM area."],
  clock_mhz: ["Clock (MHz)", "For studies that give none."],
  read_fj_per_bit: ["SRAM read (fJ/bit)", "In place of the node's."],
  write_fj_per_bit: ["SRAM write (fJ/bit)", "In place of the node's."],
  sram_um2_per_bit: ["SRAM area (µm²/bit)", "In place of the node's."],
};

export function AddTechnology() {
  const { accounts } = useRights();
  const [files, setFiles] = useState<Record<string, File[]>>({});
  const add = useAction(
    (fields: FormData) => {
      if (!files.liberty?.length) throw new Error("Choose at least one Liberty file.");
      for (const [role, chosen] of Object.entries(files))
        for (const file of chosen) fields.append(role, file);
      // The client sends a FormData as it is, though the generated type describes its fields.
      return unwrap(api.POST("/api/v1/technologies", { body: fields as never }));
    },
    ["technologies", "catalog"],
    { inline: true },
  );

  if (add.data) {
    return (
      <Stack gap="sm">
        <Text size="sm">
          <b>{add.data.technology.name}</b> is ready for studies
          {accounts && ", and private until you share it"}.
        </Text>
        <List size="sm">
          {add.data.notes.map((note) => (
            <List.Item key={note}>{note}</List.Item>
          ))}
        </List>
        <Group>
          <Button onClick={() => modals.closeAll()}>Done</Button>
        </Group>
      </Stack>
    );
  }
  return (
    <Form action={add} verb="Add the library">
      <SimpleGrid cols={2}>
        <TextInput
          name="name"
          label="Name"
          description="What studies call it."
          placeholder="foundry-28"
          data-autofocus
          required
        />
        <TextInput name="title" label="Title" description="What methods paragraphs call it." />
      </SimpleGrid>
      {Object.entries(FILES).map(([role, [label, help]]) => (
        <FileInput
          key={role}
          multiple
          clearable
          label={label}
          description={help}
          placeholder="Choose files"
          leftSection={<IconUpload size={16} />}
          clearButtonProps={{ "aria-label": `Clear ${label}` }}
          onChange={(chosen) => setFiles({ ...files, [role]: chosen })}
        />
      ))}
      <SimpleGrid cols={{ base: 2, sm: 3 }} verticalSpacing="xs">
        {Object.entries(NUMBERS).map(([name, [label, help]]) => (
          <NumberInput
            key={name}
            name={name}
            label={label}
            description={help}
            inputWrapperOrder={["label", "input", "description"]}
            allowNegative={false}
          />
        ))}
        <TextInput
          name="dont_use"
          label="Cells to leave unused"
          description="Patterns, such as *_X32 DLY*"
          inputWrapperOrder={["label", "input", "description"]}
        />
      </SimpleGrid>
    </Form>
  );
}
