import { Card, Select, SimpleGrid, Stack, Textarea, TextInput } from "@mantine/core";
import { distinct } from "@/analysis/groups";
import { useExamples } from "@/api/catalog";
import { HELP_BELOW } from "@/ui/fields/fields";
import { Fold } from "@/ui/Fold";
import { type Draft, nameOf } from "./draft";
import { spelled } from "./respell";

interface Props {
  draft: Draft;
  onChange: (draft: Draft) => void;
}

export function AboutCard({ draft, onChange }: Props) {
  const papers = (useExamples().data ?? []).flatMap(({ definition }) => definition.paper ?? []);
  const paper = draft.paper ? spelled(draft.paper, papers) : null;
  return (
    <Card>
      <Stack gap={6}>
        <SimpleGrid cols={{ base: 1, sm: 2 }}>
          <TextInput
            label="Name"
            maxLength={200}
            placeholder={nameOf(draft)}
            value={draft.name}
            onChange={(event) => onChange({ ...draft, name: event.currentTarget.value })}
          />
          <Textarea
            label="Notes"
            autosize
            placeholder="The question that it answers"
            value={draft.notes}
            onChange={(event) => onChange({ ...draft, notes: event.currentTarget.value })}
          />
        </SimpleGrid>
        <Fold label="Beside published figures" inUse={paper !== null}>
          <Select
            maw={420}
            label="Paper"
            description="Its tables take only the points that equal its own in every input."
            inputWrapperOrder={HELP_BELOW}
            placeholder="None"
            clearable
            clearButtonProps={{ "aria-label": "No paper", "aria-hidden": false }}
            data={distinct(paper ? [...papers, paper] : papers)}
            value={paper}
            onChange={(chosen) => onChange({ ...draft, paper: chosen })}
          />
        </Fold>
      </Stack>
    </Card>
  );
}
