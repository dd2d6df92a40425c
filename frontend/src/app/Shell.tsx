import {
  ActionIcon,
  Anchor,
  Group,
  Text,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { ModalsProvider } from "@mantine/modals";
import { IconMoon, IconSun } from "@tabler/icons-react";
import { Link, NavLink, Outlet, ScrollRestoration } from "react-router";
import { useRights, useSession } from "@/api/session";
import { LoginPage } from "@/features/accounts/LoginPage";
import { UserMenu } from "@/features/accounts/UserMenu";
import classes from "@/ui/links.module.css";
import { Loaded } from "@/ui/states";
import layout from "./Shell.module.css";

function ThemeSwitch() {
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme("light") === "dark" ? "light" : "dark";
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="lg"
      aria-label={`Switch to the ${other} theme`}
      onClick={() => setColorScheme(other)}
    >
      {other === "dark" ? <IconMoon size={18} /> : <IconSun size={18} />}
    </ActionIcon>
  );
}

function Navigation() {
  const { accounts, isAdmin, canSubmit } = useRights();
  const links = {
    "/": "Studies",
    ...(canSubmit && { "/new": "Compose" }),
    "/examples": "Examples",
    "/compare": "Compare",
    "/queue": "Queue",
    "/uploads": "Your own",
    "/technologies": "Technologies",
    ...(accounts && isAdmin && { "/users": "Users" }),
  };
  return (
    <Group component="nav" aria-label="Main" gap={2} className={layout.navigation}>
      {Object.entries(links).map(([to, label]) => (
        <NavLink key={to} to={to} end className={classes.item}>
          {label}
        </NavLink>
      ))}
    </Group>
  );
}

export function Shell() {
  const session = useSession();
  const admitted = session.data && (!session.data.accounts || session.data.user !== null);
  return (
    // Nothing that was on screen for one user stays for the next.
    <ModalsProvider key={session.data?.user?.name}>
      <header className={layout.header}>
        <a className="skip-link" href="#content">
          Skip to the content
        </a>
        <Anchor component={Link} to="/" underline="never" c="var(--mantine-color-text)">
          <Group gap={8} wrap="nowrap">
            <img src="/icon.svg" alt="" width={26} height={26} />
            <Text fw={700}>ibex-dse</Text>
          </Group>
        </Anchor>
        {admitted && <Navigation />}
        <Group gap={4} ml="auto">
          <a className={classes.item} href="/api/v1/docs">
            API
          </a>
          <ThemeSwitch />
          <UserMenu />
        </Group>
      </header>
      <main id="content" className={layout.main}>
        <Loaded query={session} what="the dashboard">
          {() => (admitted ? <Outlet /> : <LoginPage />)}
        </Loaded>
      </main>
      <ScrollRestoration />
    </ModalsProvider>
  );
}
