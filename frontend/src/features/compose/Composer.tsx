import {
  Box,
  Button,
  Card,
  Flex,
  Group,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
  Title,
} from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconCopy, IconPlayerPlay, IconPlus, IconTrash } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { createStudy, studyPath } from "@/api/studies";
import type { Catalog, StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Page } from "@/ui/Page";
import { Problem } from "@/ui/states";
import { CorePart } from "./CorePart";
import {
  type Draft,
  type DraftSweep,
  encodeDraft,
  FIRST_SWEEP,
  toStudy,
  whatIsMissing,
} from "./draft";
import { FirmwarePart } from "./FirmwarePart";
import { located, PreviewPanel } from "./PreviewPanel";
import { StudyFile } from "./StudyFile";
import { TechnologyPart } from "./TechnologyPart";
import { WorkloadPart } from "./WorkloadPart";

interface Props {
  catalog: Catalog;
  initial: Draft;
  /** The study that the sweeps are added to, if they do not make a new one. */
  extending?: StudyDetail;
}

export function Composer({ catalog, initial, extending }: Props) {
  const navigate = useNavigate();
  const form = useRef<HTMLFormElement>(null);
  const [draft, setDraft] = useState(initial);
  const untouched = useRef(initial);
  const [loads, setLoads] = useState(0);
  const [fileProblem, setFileProblem] = useState<string | null>(null);
  const [settled] = useDebouncedValue(draft, 250);
  const ownPath = useRef(location.pathname);
  useEffect(() => {
    // The form stays mounted for a moment after the address has moved on to the next page.
    if (settled !== untouched.current && location.pathname === ownPath.current)
      history.replaceState(history.state, "", encodeDraft(settled));
  }, [settled]);

  const missing = whatIsMissing(draft);
  const { sweep } = toStudy(settled);
  const preview = useQuery({
    queryKey: ["preview", sweep],
    queryFn: ({ signal }) =>
      unwrap(api.POST("/api/v1/studies/preview", { body: { sweep }, signal })),
    enabled: !whatIsMissing(settled),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const submit = useAction(
    () => {
      const study = toStudy(draft);
      if (!extending) return createStudy(study);
      return unwrap(
        api.POST("/api/v1/studies/{study_id}/sweeps", {
          ...studyPath(extending.id),
          body: { sweep: study.sweep },
        }),
      );
    },
    ["study", "studies"],
    { inline: true, then: ({ id }) => navigate(`/studies/${id}`) },
  );
  const setSweeps = (sweep: DraftSweep[]) => setDraft({ ...draft, sweep });
  const load = (loaded: Draft) => {
    setDraft(loaded);
    setLoads(loads + 1);
    setFileProblem(null);
  };
  const stale = settled !== draft || preview.isFetching;

  return (
    <Page
      narrow
      title={extending ? `Add sweeps to ${extending.name}` : "New study"}
      lead="A sweep runs every combination of what you choose in it. Sweeps add up."
      actions={<StudyFile draft={draft} onLoad={load} onProblem={setFileProblem} />}
    >
      <Problem title="Could not load the file" error={fileProblem} />
      <Flex gap="sm" align={{ md: "flex-start" }} direction={{ base: "column", md: "row" }}>
        <form
          ref={form}
          style={{ flex: 1, minWidth: 0 }}
          onSubmit={(event) => event.preventDefault()}
        >
          <Stack gap="sm">
            {!extending && (
              <Card>
                <SimpleGrid cols={{ base: 1, sm: 2 }}>
                  <TextInput
                    label="Name"
                    maxLength={200}
                    placeholder={toStudy(draft).name}
                    value={draft.name}
                    onChange={(event) => setDraft({ ...draft, name: event.currentTarget.value })}
                  />
                  <Textarea
                    label="Notes"
                    autosize
                    placeholder="The question that it answers"
                    value={draft.notes}
                    onChange={(event) => setDraft({ ...draft, notes: event.currentTarget.value })}
                  />
                </SimpleGrid>
              </Card>
            )}
            {draft.sweep.map((each, index) => {
              const part = {
                catalog,
                sweep: each,
                edit: (change: Partial<DraftSweep>) =>
                  setSweeps(draft.sweep.with(index, { ...each, ...change })),
              };
              return (
                <Card
                  key={`${loads} ${index} of ${draft.sweep.length}`}
                  component="section"
                  aria-label={`Sweep ${index + 1}`}
                  pb={0}
                >
                  <Group justify="space-between" mb="sm">
                    <Title order={2}>Sweep {index + 1}</Title>
                    <Group gap={4}>
                      <Button
                        size="compact-xs"
                        variant="subtle"
                        leftSection={<IconCopy size={14} />}
                        onClick={() => setSweeps(draft.sweep.toSpliced(index + 1, 0, each))}
                      >
                        Copy
                      </Button>
                      {draft.sweep.length > 1 && (
                        <Button
                          size="compact-xs"
                          variant="subtle"
                          color="red"
                          leftSection={<IconTrash size={14} />}
                          onClick={() => setSweeps(draft.sweep.toSpliced(index, 1))}
                        >
                          Remove
                        </Button>
                      )}
                    </Group>
                  </Group>
                  <CorePart {...part} />
                  <FirmwarePart {...part} />
                  <WorkloadPart {...part} />
                  <TechnologyPart {...part} />
                </Card>
              );
            })}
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
                disabled={Boolean(missing) || (preview.isError && !stale)}
                loading={submit.isPending}
                onClick={() => form.current?.reportValidity() && submit.mutate()}
              >
                {extending ? "Add and run" : "Run the study"}
              </Button>
              <Problem title="The study was not queued" error={located(submit.error)} />
              <PreviewPanel query={preview} missing={missing} stale={stale} />
            </Stack>
          </Card>
        </Box>
      </Flex>
    </Page>
  );
}
