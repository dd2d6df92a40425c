import { Group, NumberInput, PasswordInput, Radio, Stack, Text, TextInput } from "@mantine/core";
import { modals } from "@mantine/modals";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas, User } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Form, number, text } from "@/ui/Form";
import { SHORTEST_PASSWORD } from "./usage";

const GIB = 2 ** 30;
const ROLES = {
  viewer: "Reads what is shared.",
  member: "Also runs studies and adds technologies.",
  admin: "Also sees everything, and manages accounts and workers.",
};

export const updateUser = (name: string, body: Schemas["UserChange"]) =>
  unwrap(api.PATCH("/api/v1/users/{name}", { params: { path: { name } }, body }));

function useSave(save: (fields: FormData) => Promise<User>) {
  return useAction(save, ["users", "session"], { inline: true, then: () => modals.closeAll() });
}

function Rights({ user }: { user?: User }) {
  const disk = user?.max_disk_bytes ?? null;
  return (
    <>
      <Radio.Group name="role" label="Role" defaultValue={user?.role ?? "member"}>
        <Stack gap={6} mt={4}>
          {Object.entries(ROLES).map(([role, help]) => (
            <Radio key={role} value={role} label={role} description={help} />
          ))}
        </Stack>
      </Radio.Group>
      <Group grow>
        <NumberInput
          name="points"
          label="Most queued points"
          placeholder="No limit"
          allowNegative={false}
          allowDecimal={false}
          defaultValue={user?.max_queued_points ?? ""}
        />
        <NumberInput
          name="disk"
          label="Most disk (GiB)"
          placeholder="No limit"
          allowNegative={false}
          defaultValue={disk === null ? "" : disk / GIB}
        />
      </Group>
    </>
  );
}

function rightsOf(fields: FormData) {
  const disk = number(fields, "disk");
  return {
    role: text(fields, "role") as User["role"],
    max_queued_points: number(fields, "points"),
    max_disk_bytes: disk === null ? null : Math.round(disk * GIB),
  };
}

function NewPassword() {
  return (
    <PasswordInput
      name="password"
      label="Password"
      description={`At least ${SHORTEST_PASSWORD} characters. They can change it.`}
      minLength={SHORTEST_PASSWORD}
      autoComplete="new-password"
      required
    />
  );
}

export function AddUser() {
  const add = useSave((fields) =>
    unwrap(
      api.POST("/api/v1/users", {
        body: {
          name: text(fields, "name").trim(),
          password: text(fields, "password"),
          ...rightsOf(fields),
        },
      }),
    ),
  );
  return (
    <Form action={add} verb="Add">
      <TextInput
        name="name"
        label="Name"
        description="Letters, digits and . _ @ -"
        autoComplete="off"
        data-autofocus
        required
      />
      <NewPassword />
      <Rights />
    </Form>
  );
}

export function EditUser({ user }: { user: User }) {
  return (
    <Form action={useSave((fields) => updateUser(user.name, rightsOf(fields)))} verb="Save">
      <Rights user={user} />
      {useRights().user?.name === user.name && (
        <Text size="sm">
          This is your own account. With another role, only another admin can undo that.
        </Text>
      )}
    </Form>
  );
}

export function ResetUser({ user }: { user: User }) {
  return (
    <Form
      action={useSave((fields) => updateUser(user.name, { password: text(fields, "password") }))}
      verb="Reset"
    >
      <Text size="sm">This ends every session and token of {user.name}.</Text>
      <NewPassword />
    </Form>
  );
}
