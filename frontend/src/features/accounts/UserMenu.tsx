import { Button, Menu } from "@mantine/core";
import { IconKey, IconLogout, IconUserCircle } from "@tabler/icons-react";
import { Link } from "react-router";
import { humanise } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { tellOtherTabs, useRights } from "@/api/session";
import { useAction } from "@/api/useAction";
import { forgetDrafts } from "@/ui/keptDrafts";

export function UserMenu() {
  const { user } = useRights();
  // Loading the page anew drops every private result from memory.
  const logOut = useAction(() => unwrap(api.DELETE("/api/v1/session")), [], {
    then() {
      forgetDrafts(user?.name);
      tellOtherTabs();
      location.assign("/");
    },
  });
  if (!user) return null;
  return (
    <Menu>
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          px="xs"
          maw="14rem"
          leftSection={<IconUserCircle size={18} />}
        >
          {user.name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{humanise(user.role)}</Menu.Label>
        <Menu.Item component={Link} to="/account" leftSection={<IconKey size={16} />}>
          Password and tokens
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => logOut.mutate()}>
          Log out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
