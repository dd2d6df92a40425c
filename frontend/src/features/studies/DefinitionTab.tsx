import { SimpleGrid, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useOutletContext } from "react-router";
import { api, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import type { StudyDetail } from "@/api/types";
import { CopyBlock } from "@/ui/CopyBlock";
import { LeftOutList } from "@/ui/LeftOutList";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/states";

export function DefinitionTab() {
  const { id, left_out } = useOutletContext<StudyDetail>();
  const file = useQuery({
    queryKey: ["study", id, "file"],
    queryFn: () =>
      unwrap(
        api.GET("/api/v1/studies/{study_id}/study.toml", { ...studyPath(id), parseAs: "text" }),
      ),
  });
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
      <Section title="Combinations left out" help="What the sweeps name, but cannot run.">
        {left_out.length > 0 ? <LeftOutList items={left_out} /> : <Text size="sm">None.</Text>}
      </Section>
    </SimpleGrid>
  );
}
