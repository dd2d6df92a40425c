import { Anchor, Badge, Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { fixed, formatBytes } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { api, POLL_MS, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas } from "@/api/types";
import { useAction } from "@/api/useAction";
import { LogDrawer } from "@/ui/LogDrawer";
import { Page, Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";
import { Loaded } from "@/ui/states";
import { elapsed, LogButton } from "@/ui/StepTable";

type Worker = Schemas["Worker"];

function WorkerState({ worker: { alive, draining, busy } }: { worker: Worker }) {
  const [color, text] = !alive
    ? ["red", "Not answering"]
    : draining
      ? ["yellow", busy ? "Draining" : "Drained"]
      : busy
        ? ["brand", "Busy"]
        : ["teal", "Idle"];
  return (
    <Badge color={color} miw="max-content">
      {text}
    </Badge>
  );
}

function DrainButton({ worker: { id, name, draining } }: { worker: Worker }) {
  const toggle = useAction(
    () =>
      unwrap(
        api.PATCH("/api/v1/workers/{worker_id}", {
          params: { path: { worker_id: id } },
          body: { draining: !draining },
        }),
      ),
    ["queue"],
  );
  const verb = draining ? "Resume" : "Drain";
  return (
    <Button
      size="compact-sm"
      variant="default"
      aria-label={`${verb} ${name}`}
      loading={toggle.isPending}
      onClick={() => toggle.mutate()}
    >
      {verb}
    </Button>
  );
}

function toolsOf({ tools }: Worker) {
  const versions = Object.values(tools).flatMap((ofKind) =>
    Object.entries(ofKind).map((tool) => tool.join(" ")),
  );
  return (
    <>
      {Object.keys(tools).join(", ")}
      <Text size="xs" c="dimmed">
        {distinct(versions)
          .filter((tool) => !tool.includes("-scripts "))
          .join(", ")}
      </Text>
    </>
  );
}

function studyLink(id: string | null, name: string | null) {
  if (!id) return "A private study";
  return (
    <Anchor component={Link} to={`/studies/${id}/progress`} inherit className="wrap-anywhere">
      {name}
    </Anchor>
  );
}

export function QueuePage() {
  const { isAdmin, accounts } = useRights();
  const queue = useQuery({
    queryKey: ["queue"],
    queryFn: () => unwrap(api.GET("/api/v1/queue")),
    refetchInterval: POLL_MS,
  });
  const owner = accounts && { Owner: ({ owner }: { owner: string | null }) => owner };
  return (
    <Page
      narrow
      title="Queue"
      lead="Workers take the fairest step that they have the tools for, so a small study never waits behind a large one."
    >
      <Loaded query={queue} what="the queue">
        {({ workers, running, waiting }) => (
          <>
            <Section
              title="Workers"
              help="A drained worker finishes its steps and takes no more, so that it can be upgraded."
            >
              <SimpleTable
                label="Workers"
                rows={workers}
                empty="No worker is running, so nothing will start. Run ibex-dse worker."
                right={["Busy", "Memory", "Action"]}
                columns={{
                  Worker: ({ name, host, version }) => (
                    <>
                      <b>{name}</b>
                      <Text size="xs" c="dimmed">
                        {host}, version {version}
                      </Text>
                    </>
                  ),
                  State: (worker) => <WorkerState worker={worker} />,
                  Busy: ({ busy, slots }) => `${busy}\u00a0of\u00a0${slots}`,
                  Memory: ({ memory_bytes }) => formatBytes(memory_bytes).replace(" ", "\u00a0"),
                  "Steps and tools": toolsOf,
                  ...(isAdmin && { Action: (worker: Worker) => <DrainButton worker={worker} /> }),
                }}
              />
            </Section>
            <Section title="Running">
              <SimpleTable
                label="Running steps"
                rows={running}
                empty="Nothing is running."
                right={["Time", "Output"]}
                columns={{
                  Step: ({ kind }) => <b>{kind}</b>,
                  Of: ({ title }) => title,
                  Study: ({ study_id, study_name }) => studyLink(study_id, study_name),
                  ...owner,
                  Worker: ({ worker }) => worker,
                  Time: ({ started_at }) => elapsed(started_at),
                  Output: ({ key, kind }) => key && <LogButton stepKey={key} kind={kind} />,
                }}
              />
            </Section>
            <Section title="Unfinished studies">
              <SimpleTable
                label="Unfinished studies"
                rows={waiting}
                empty="Nothing is waiting."
                right={["Points left", "Steps not started"]}
                columns={{
                  Study: ({ study_id, name }) => studyLink(study_id, name),
                  ...owner,
                  "Points left": ({ points }) => fixed(points, 0),
                  "Steps not started": ({ steps }) => fixed(steps, 0),
                }}
              />
            </Section>
            <LogDrawer steps={running} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
