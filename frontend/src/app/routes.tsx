import { Button } from "@mantine/core";
import { IconBug, IconMapOff } from "@tabler/icons-react";
import { createBrowserRouter, Link, useRouteError } from "react-router";
import { AccountPage } from "@/features/accounts/AccountPage";
import { UsersPage } from "@/features/accounts/UsersPage";
import { DuplicatePage, ExtendPage, NewStudyPage } from "@/features/compose/ComposePage";
import { QueuePage } from "@/features/queue/QueuePage";
import { DifferencesTab } from "@/features/reproduce/DifferencesTab";
import { DefinitionTab } from "@/features/studies/DefinitionTab";
import { ExamplesPage } from "@/features/studies/Examples";
import { StudiesPage } from "@/features/studies/StudiesPage";
import { StudyPage } from "@/features/studies/StudyPage";
import { SuggestionsTab } from "@/features/suggest/SuggestionsTab";
import { TechnologiesPage } from "@/features/technologies/TechnologiesPage";
import { UploadsPage } from "@/features/uploads/UploadsPage";
import { ProgressTab } from "@/features/watch/ProgressTab";
import { Empty, Loading } from "@/ui/states";
import { Shell } from "./Shell";

const home = (
  <Button component={Link} to="/" reloadDocument>
    Go to the studies
  </Button>
);

function Broken() {
  const error = useRouteError();
  return (
    <Empty icon={IconBug} title="This page broke" action={home}>
      Nothing stored is affected. If the server was just upgraded, reload. The cause:{" "}
      {error instanceof Error ? error.message : String(error)}
    </Empty>
  );
}

// The pages that draw charts load apart, since ECharts is half of the code.
const explore = () => import("@/features/explore/pages");

export const router = createBrowserRouter([
  {
    Component: Shell,
    hydrateFallbackElement: <Loading what="the dashboard" />,
    ErrorBoundary: Broken,
    children: [
      {
        ErrorBoundary: Broken,
        children: [
          { index: true, Component: StudiesPage },
          { path: "examples", Component: ExamplesPage },
          { path: "new", Component: NewStudyPage },
          { path: "studies/:id/duplicate", Component: DuplicatePage },
          { path: "studies/:id/extend", Component: ExtendPage },
          {
            path: "studies/:id",
            Component: StudyPage,
            children: [
              { index: true, lazy: { Component: async () => (await explore()).ResultsTab } },
              {
                path: "search",
                lazy: {
                  Component: async () => (await import("@/features/search/SearchTab")).SearchTab,
                },
              },
              { path: "suggestions", Component: SuggestionsTab },
              { path: "progress", Component: ProgressTab },
              { path: "definition", Component: DefinitionTab },
              { path: "differences", Component: DifferencesTab },
              {
                path: "published",
                lazy: {
                  Component: async () =>
                    (await import("@/features/reproduce/PublishedTab")).PublishedTab,
                },
              },
            ],
          },
          { path: "compare", lazy: { Component: async () => (await explore()).ComparePage } },
          {
            path: "points/:id",
            lazy: {
              Component: async () => (await import("@/features/inspect/PointPage")).PointPage,
            },
          },
          {
            path: "points/:id/versus/:other",
            lazy: {
              Component: async () => (await import("@/features/inspect/VersusPage")).VersusPage,
            },
          },
          { path: "uploads", Component: UploadsPage },
          { path: "queue", Component: QueuePage },
          { path: "technologies", Component: TechnologiesPage },
          { path: "account", Component: AccountPage },
          { path: "users", Component: UsersPage },
          {
            path: "*",
            element: <Empty icon={IconMapOff} title="There is no such page" action={home} />,
          },
        ],
      },
    ],
  },
]);
