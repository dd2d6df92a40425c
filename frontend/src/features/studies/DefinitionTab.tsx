import { Button, Code, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useOutletContext } from "react-router";
import { count } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { Schemas, StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { confirmThen } from "@/ui/confirm";
import { CopyBlock } from "@/ui/CopyBlock";
import { LeftOutList } from "@/ui/LeftOutList";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";

function consequenceOf({ points, reduced_points: reduced }: Schemas["Removal"]): string {
  const sentences = [];
  if (points) sentences.push(`This deletes ${count(points, "point")} that no other sweep has.`);
  if (reduced) sentences.push(`It takes from ${count(reduced, "point")} what only it measured.`);
  return sentences.join(" ") || "The study keeps all its points and results.";
}

function Sweep({ study, index, text }: { study: StudyDetail; index: number; text: string }) {
  const path = { study_id: study.id, index };
  const query = { of: study.definition.sweep.length };
  const remove = useAction(
    () =>
      unwrap(api.DELETE("/api/v1/studies/{study_id}/sweeps/{index}", { params: { path, query } })),
    ["study", "studies", "rows", "point"],
  );
  const ask = useAction(
    () =>
      unwrap(api.GET("/api/v1/studies/{study_id}/sweeps/{index}/removal", { params: { path } })),
    [],
    {
      then: (removal) =>
        confirmThen(`Remove sweep ${index + 1}?`, consequenceOf(removal), "Remove", () =>
          remove.mutate(),
        ),
    },
  );
  return (
    <div>
      <Group justify="space-between" mb={4}>
        <Title order={3}>Sweep {index + 1}</Title>
        <Button
          size="compact-xs"
          variant="subtle"
          color="red"
          aria-label={`Remove sweep ${index + 1}`}
          loading={ask.isPending || remove.isPending}
          onClick={() => ask.mutate()}
        >
          Remove
        </Button>
      </Group>
      <Code block className="wrap-anywhere" style={{ whiteSpace: "pre-wrap" }}>
        {text}
      </Code>
    </div>
  );
}

export function DefinitionTab() {
  const study = useOutletContext<StudyDetail>();
  const { id, left_out, can_edit, definition } = study;
  const file = useQuery({
    queryKey: ["study", id, "file", definition],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/studies/{study_id}/study.toml", { ...studyPath(id), parseAs: "text" }),
      ),
  });
  // From the end, since the notes come first and may hold anything.
  const sweeps = file.data?.split("[[sweep]]\n").slice(-definition.sweep.length) ?? [];
  const searched = definition.search ? (definition.search.sweeps ?? sweeps.length) : 0;
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
      <Section
        title="Study file"
        help="Run it anywhere with ibex-dse run, or load it into a new study."
      >
        <Loaded query={file} what="the study file">
          {(text) => <CopyBlock text={text} label="TOML" />}
        </Loaded>
      </Section>
      <Stack gap="sm" miw={0}>
        <Section title="Combinations left out" help="What the sweeps name, but cannot run.">
          {left_out.length > 0 ? <LeftOutList items={left_out} /> : <Text size="sm">None.</Text>}
        </Section>
        {can_edit && sweeps.length > Math.max(1, searched) && (
          <Section title="Sweeps" help="One that is removed takes the points that no other has.">
            <Stack gap="sm">
              {sweeps.map(
                (text, index) =>
                  index >= searched && (
                    <Sweep key={index} study={study} index={index} text={text.trim()} />
                  ),
              )}
            </Stack>
          </Section>
        )}
      </Stack>
    </SimpleGrid>
  );
}
