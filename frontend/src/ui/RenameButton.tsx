import { Button, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useAction } from "@/api/useAction";
import { Form, text } from "./Form";

interface Props {
  name: string;
  rename: (name: string) => Promise<unknown>;
  stale: string[];
}

function RenameForm({ name, rename, stale }: Props) {
  const save = useAction((fields: FormData) => rename(text(fields, "name").trim()), stale, {
    inline: true,
    then: () => modals.closeAll(),
  });
  return (
    <Form action={save} verb="Rename">
      <TextInput
        name="name"
        label="New name"
        description="Results keep the name that they were measured under."
        defaultValue={name}
        data-autofocus
        required
      />
    </Form>
  );
}

/** For a technology or an upload. */
export function RenameButton(props: Props) {
  const ask = () =>
    modals.open({ title: `Rename ${props.name}`, children: <RenameForm {...props} /> });
  return (
    <Button size="xs" variant="default" onClick={ask}>
      Rename
    </Button>
  );
}
