import { Alert, Box, Button, Card, Flex, Group, Stack, Text } from "@mantine/core";
import { randomId } from "@mantine/hooks";
import { IconPlayerPlay, IconPlus } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { useNavigate } from "react-router";
import { api, isRefusal, unwrap } from "@/api/client";
import { createStudy, studyPath } from "@/api/studies";
import type { Catalog, StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { findUnread } from "@/ui/fields/unread";
import { Page } from "@/ui/Page";
import { Problem } from "@/ui/states";
import { AboutCard } from "./AboutCard";
import {
  type Draft,
  type DraftSweep,
  FIRST_SWEEP,
  toStudy,
  whatIsMissing,
  withSweeps,
} from "./draft";
import { ExploreCard } from "./ExploreCard";
import { located, PreviewPanel } from "./PreviewPanel";
import { respell } from "./respell";
import { firstSearch } from "./SearchFields";
import { StudyFile } from "./StudyFile";
import { SweepCard } from "./SweepCard";
import { useDraft } from "./useDraft";
import { takesLong, usePreview } from "./usePreview";

const UNNAMED = "Untitled study";

/** Sent again after a lost answer, the same draft makes no second study. */
const submissionKeys = new WeakMap<Draft, string>();

function send(draft: Draft, extending: StudyDetail | undefined) {
  const study = toStudy(draft);
  if (extending) {
    const request = { ...studyPath(extending.id), body: { sweep: study.sweep } };
    return unwrap(api.POST("/api/v1/studies/{study_id}/sweeps", request));
  }
  if (!submissionKeys.has(draft)) submissionKeys.set(draft, randomId(`${Date.now()}-`));
  return createStudy(study, submissionKeys.get(draft));
}

function Notice({ text, verb, onClick }: { text: string; verb: string; onClick: () => void }) {
  return (
    <Alert role="status" py="xs">
      <Group justify="space-between" gap="xs" className="wrap-anywhere">
        {text}
        <Button size="compact-xs" variant="default" onClick={onClick}>
          {verb}
        </Button>
      </Group>
    </Alert>
  );
}

interface Props {
  catalog: Catalog;
  initial: Draft;
  /** The study that the sweeps are added to, if they do not make a new one. */
  extending?: StudyDetail;
}

export function Composer({ catalog, initial, extending }: Props) {
  const navigate = useNavigate();
  const form = useRef<HTMLFormElement>(null);
  const { draft, settled, change, isResumed, startOver, forget } = useDraft(initial, catalog);
  const [loaded, setLoaded] = useState<{ file: string; before: Draft; given: Draft }>();
  const [fileProblem, setFileProblem] = useState<string | null>(null);
  // Counts the drafts that were put in whole, so that folded fields open for each.
  const [edition, setEdition] = useState(0);
  const preview = usePreview(settled, extending);
  const submit = useAction(() => send(draft, extending), ["study", "studies", "rows"], {
    inline: true,
    then({ id }) {
      forget();
      return navigate(`/studies/${id}`);
    },
  });

  const replace = (next: Draft | undefined, load?: typeof loaded) => {
    if (next) change(next);
    else startOver();
    setEdition(edition + 1);
    setLoaded(load);
    setFileProblem(null);
  };
  /** A name or notes that the user typed outlive the file's. */
  const load = (file: string, study: Draft) => {
    const given = { ...study, name: study.name === UNNAMED ? "" : study.name };
    const typed = (key: "name" | "notes") =>
      draft[key] !== (loaded?.given ?? initial)[key] && draft[key];
    const about = { name: typed("name") || given.name, notes: typed("notes") || given.notes };
    replace(
      respell(
        { ...given, ...about, ...(extending && { search: null, scenario: initial.scenario }) },
        catalog,
      ),
      { file, before: draft, given },
    );
  };
  const setSweeps = (sweep: DraftSweep[]) => change(withSweeps(draft, sweep));
  const missing = whatIsMissing(draft);
  const stale = settled !== draft || preview.isFetching;
  const isRefused = preview.error !== null && isRefusal(preview.error);
  const cannotRun = missing
    ? !findUnread(draft)
    : !stale && (isRefused || (preview.data?.points === 0 && !preview.data.space));

  return (
    <Page
      narrow
      title={extending ? `Add sweeps to ${extending.name}` : "New study"}
      lead="A sweep runs every combination of what you choose in it. Sweeps add up."
      actions={<StudyFile {...{ draft, catalog }} onLoad={load} onProblem={setFileProblem} />}
    >
      <Problem title="Could not load the file" error={fileProblem} />
      {loaded && (
        <Notice
          text={`The sweeps are those of ${loaded.file}.`}
          verb="Undo"
          onClick={() => replace(loaded.before)}
        />
      )}
      {isResumed && !loaded && (
        <Notice
          text="This is the draft that you left unfinished."
          verb="Start over"
          onClick={() => replace(undefined)}
        />
      )}
      <Flex gap="sm" align={{ md: "flex-start" }} direction={{ base: "column", md: "row" }}>
        <form
          ref={form}
          style={{ flex: 1, minWidth: 0 }}
          onSubmit={(event) => event.preventDefault()}
        >
          <Stack key={edition} gap="sm">
            {!extending && <AboutCard draft={draft} onChange={change} />}
            {!extending && <ExploreCard {...{ draft, catalog }} onChange={change} />}
            {draft.sweep.map((sweep, index, all) => (
              <SweepCard
                key={`${index} of ${all.length}`}
                title={`Sweep ${index + 1}`}
                catalog={catalog}
                sweep={sweep}
                called={draft.scenario?.calls.map(({ algorithm }) => algorithm)}
                searched={Boolean(draft.search) && index < (draft.search?.sweeps ?? all.length)}
                edit={(edited) => setSweeps(all.with(index, { ...sweep, ...edited }))}
                onCopy={() => setSweeps(all.toSpliced(index + 1, 0, sweep))}
                onRemove={all.length > 1 ? () => setSweeps(all.toSpliced(index, 1)) : undefined}
              />
            ))}
            <Button
              variant="default"
              leftSection={<IconPlus size={16} />}
              onClick={() => setSweeps([...draft.sweep, FIRST_SWEEP])}
            >
              Add another sweep
            </Button>
          </Stack>
        </form>
        <Box w={{ md: 330 }} flex="none" pos="sticky" top={64}>
          <Card component="section" aria-label="Preview">
            <Stack gap="sm">
              {/* First, so that a preview that arrives cannot move it from under the pointer. */}
              <Button
                leftSection={<IconPlayerPlay size={16} />}
                disabled={cannotRun}
                loading={submit.isPending}
                onClick={() => form.current?.reportValidity() && !missing && submit.mutate()}
              >
                {extending ? "Add and run" : draft.search ? "Start the search" : "Run the study"}
              </Button>
              <Problem title="The study was not queued" error={located(submit.error, catalog)} />
              <PreviewPanel query={preview} {...{ catalog, missing, stale }} />
              {!extending && !draft.search && !missing && takesLong(preview) && (
                <Alert role="status" title="This grid would take long">
                  <Text size="sm" mb="xs">
                    A search measures only the designs that promise most, within a budget.
                  </Text>
                  <Button
                    size="xs"
                    variant="default"
                    onClick={() => replace({ ...draft, search: firstSearch(draft) })}
                  >
                    Search it instead
                  </Button>
                </Alert>
              )}
            </Stack>
          </Card>
        </Box>
      </Flex>
    </Page>
  );
}
