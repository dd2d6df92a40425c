import { Badge, Button, Card, Group } from "@mantine/core";
import { modals } from "@mantine/modals";
import { IconLock, IconPlus } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { formatDate, humanise } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { User } from "@/api/types";
import { useAction } from "@/api/useAction";
import { confirmThen } from "@/ui/confirm";
import { Page } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Empty, Loaded } from "@/ui/states";
import { NoAccounts } from "./AccountPage";
import { diskText, queuedText } from "./usage";
import { AddUser, EditUser, ResetUser, updateUser } from "./userForms";

function Actions({ user }: { user: User }) {
  const { name, disabled } = user;
  const toggle = useAction(() => updateUser(name, { disabled: !disabled }), ["users", "session"]);
  const isOwn = useRights().user?.name === name;
  const askToDisable = () =>
    confirmThen(
      isOwn ? "Disable your own account?" : `Disable ${name}?`,
      isOwn
        ? "You are logged out at once, your tokens end, and only another admin can let you in again."
        : "Their sessions and tokens end, and enabling the account does not bring them back.",
      "Disable",
      () => toggle.mutate(),
    );
  const button = (verb: string, onClick: () => void) => (
    <Button size="compact-sm" variant="default" aria-label={`${verb} ${name}`} onClick={onClick}>
      {verb}
    </Button>
  );
  return (
    <Group gap={6} justify="flex-end" wrap="nowrap">
      {button("Edit", () =>
        modals.open({ title: `Role and limits of ${name}`, children: <EditUser user={user} /> }),
      )}
      {button("Reset", () =>
        modals.open({ title: `Reset ${name}`, children: <ResetUser user={user} /> }),
      )}
      {button(disabled ? "Enable" : "Disable", disabled ? () => toggle.mutate() : askToDisable)}
    </Group>
  );
}

function Users() {
  const users = useQuery({ queryKey: ["users"], queryFn: () => unwrap(api.GET("/api/v1/users")) });
  const add = (
    <Button
      leftSection={<IconPlus size={16} />}
      onClick={() => modals.open({ title: "Add a user", children: <AddUser /> })}
    >
      Add a user
    </Button>
  );
  return (
    <Page
      narrow
      title="Users"
      lead="A disabled account cannot log in. Its studies stay."
      actions={add}
    >
      <Loaded query={users} what="the users">
        {(rows) => (
          <Card>
            <SimpleTable
              label="Users"
              rows={rows}
              right={["Queued points", "Disk", "Actions"]}
              columns={{
                Name: ({ name }) => <b>{name}</b>,
                Role: ({ role }) => humanise(role),
                State: ({ disabled }) => (
                  <Badge color={disabled ? "gray" : "teal"}>
                    {disabled ? "Disabled" : "Active"}
                  </Badge>
                ),
                Added: ({ created_at }) => formatDate(created_at),
                "Queued points": queuedText,
                Disk: diskText,
                Actions: (user) => <Actions user={user} />,
              }}
            />
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

export function UsersPage() {
  const { accounts, isAdmin } = useRights();
  if (!accounts) return <NoAccounts />;
  return isAdmin ? <Users /> : <Empty icon={IconLock} title="Only admins manage accounts" />;
}
