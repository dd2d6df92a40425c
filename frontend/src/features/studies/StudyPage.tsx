import { Alert, Anchor, Box, Button, Group, Spoiler, Text } from "@mantine/core";
import { IconAlertTriangle, IconPlayerStop, IconRefresh } from "@tabler/icons-react";
import { Link, NavLink, Outlet, useLocation, useMatch, useParams } from "react-router";
import { count, formatDuration } from "@/analysis/format";
import { resultsQuery } from "@/analysis/searchAxes";
import { useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { isLive, studyPath, useProgress, useStudy } from "@/api/studies";
import type { Catalog, StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { CountsBar, countsText } from "@/ui/CountsBar";
import classes from "@/ui/links.module.css";
import { resultsAddress, useRememberedResults } from "@/ui/lastView";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";
import { StudyBadges } from "./StudyBadges";
import { StudyMenu } from "./StudyMenu";

function Actions({ study }: { study: StudyDetail }) {
  const path = studyPath(study.id);
  const stale = ["study", "studies", "rows", "point"];
  const cancel = useAction(
    () => unwrap(api.POST("/api/v1/studies/{study_id}/cancel", path)),
    stale,
  );
  const retry = useAction(() => unwrap(api.POST("/api/v1/studies/{study_id}/retry", path)), stale);
  const unfinished = study.counts.failed + study.counts.cancelled;
  return (
    <>
      {study.can_edit && unfinished > 0 && (
        <Button
          variant="default"
          leftSection={<IconRefresh size={16} />}
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Retry {count(unfinished, "point")}
        </Button>
      )}
      {study.can_edit && isLive(study) && (
        <Button
          variant="default"
          leftSection={<IconPlayerStop size={16} />}
          loading={cancel.isPending}
          onClick={() => cancel.mutate()}
        >
          Cancel
        </Button>
      )}
      <StudyMenu study={study} />
    </>
  );
}

/** A search's own address opens the search, so its results always have a query. */
function resultsOf(
  { id, definition: { search, scenario } }: StudyDetail,
  catalog?: Catalog,
): string {
  const address = resultsAddress(id);
  return search && !address.includes("?")
    ? address + resultsQuery(search, Boolean(scenario), catalog?.metrics)
    : address;
}

function Study({ study }: { study: StudyDetail }) {
  const { id, counts, left_out } = study;
  const { estimated_seconds: left, notice } = useProgress(study).data ?? {};
  const onResults = useMatch("/studies/:id") !== null;
  const catalog = useCatalog().data;
  const onSearch = useMatch("/studies/:id/search") !== null;
  const { search } = useLocation();
  useRememberedResults(id, onResults);
  const notes = study.notes && (
    <Spoiler
      maxHeight={42}
      showLabel="More"
      hideLabel="Less"
      fz="sm"
      style={{ whiteSpace: "pre-wrap" }}
    >
      {study.notes}
    </Spoiler>
  );
  return (
    <Page
      title={study.name}
      badges={<StudyBadges study={study} />}
      lead={notes}
      actions={<Actions study={study} />}
    >
      <Group justify="space-between" className={classes.tabs}>
        <Group component="nav" aria-label="Study" gap={0}>
          {study.definition.search && (
            <NavLink className={classes.tab} to={`/studies/${id}/search`}>
              Search
            </NavLink>
          )}
          {study.suggests && (
            <NavLink className={classes.tab} to={`/studies/${id}/suggestions`}>
              Suggestions
            </NavLink>
          )}
          <NavLink
            className={classes.tab}
            to={onResults ? { search } : resultsOf(study, catalog)}
            end
          >
            Results
          </NavLink>
          {study.definition.paper && (
            <NavLink className={classes.tab} to={`/studies/${id}/published`}>
              Published
            </NavLink>
          )}
          {study.imported && (
            <NavLink className={classes.tab} to={`/studies/${id}/differences`}>
              Differences
            </NavLink>
          )}
          <NavLink className={classes.tab} to={`/studies/${id}/progress`}>
            Progress
          </NavLink>
          <NavLink className={classes.tab} to={`/studies/${id}/definition`}>
            Definition{left_out.length > 0 && ` (${left_out.length} left out)`}
          </NavLink>
        </Group>
        <Group gap="sm">
          <Text size="xs" c="dimmed" role="status">
            {countsText(counts)}
            {isLive(study) && left ? `, about ${formatDuration(left)} left` : ""}
          </Text>
          {isLive(study) && study.status !== "searching" && (
            <Box w={220}>
              <CountsBar counts={counts} label="Points" />
            </Box>
          )}
        </Group>
      </Group>
      {notice && isLive(study) && (
        <Alert color="yellow" icon={<IconAlertTriangle />} py="xs">
          {notice}
        </Alert>
      )}
      {(onResults || onSearch) && counts.failed > 0 && (
        <Alert color="red" icon={<IconAlertTriangle />} py="xs">
          {count(counts.failed, "point")} failed.{" "}
          <Anchor
            component={Link}
            to={`/studies/${id}/progress?status=failed`}
            inherit
            underline="always"
          >
            See why
          </Anchor>
        </Alert>
      )}
      <Outlet context={study} />
    </Page>
  );
}

export function StudyPage() {
  return (
    <Loaded query={useStudy(useParams().id ?? "")} what="the study">
      {(study) => <Study key={study.id} study={study} />}
    </Loaded>
  );
}
