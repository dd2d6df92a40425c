import { Alert, Button, Group, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconDownload } from "@tabler/icons-react";
import { count } from "@/analysis/format";
import type { Proposal, Standing, SuggestedInstruction } from "@/api/suggestions";
import { Section } from "@/ui/Page";
import { Problem } from "@/ui/states";
import { AREA_RANGE, FIGURES } from "./figures";
import { InstructionView } from "./InstructionView";
import { KeepButton } from "./KeepButton";

interface Props {
  studyId: string;
  proposal: Proposal;
  /** The set with one instruction less. */
  before?: Proposal;
}

const formulasOf = ({ variants }: SuggestedInstruction) =>
  variants.map(({ formula }) => formula).join("\n");

function Figures({ standing }: { standing: Standing }) {
  const isOpen = ["queued", "running"].includes(standing.status);
  return (
    <Group gap="xl" style={{ rowGap: 4 }}>
      {Object.entries(FIGURES)
        .filter(([title, text]) => title !== AREA_RANGE && text(standing))
        .map(([title, text]) => (
          <div key={title} role="group" aria-label={title}>
            <Text size="xs" c="dimmed">
              {title}
            </Text>
            <Text fz={20} fw={650} lh={1.3}>
              {text(standing)}
            </Text>
          </div>
        ))}
      {standing.status !== "done" && standing.status !== "failed" && (
        <Text size="sm" c="dimmed">
          {isOpen ? "Measuring…" : "Cancelled"}
        </Text>
      )}
    </Group>
  );
}

export function ProposalCard({ studyId, proposal, before }: Props) {
  const { number, upload, instructions, standing } = proposal;
  const known = new Set(before?.instructions.map(formulasOf));
  const repeated = instructions.filter((each) => known.has(formulasOf(each)));
  return (
    <Section
      title={`Proposal ${number}: ${count(instructions.length, "instruction")}`}
      help={`${upload.split("@")[0]}${standing?.same_output ? ", with the same output as the unchanged firmware" : ""}`}
      actions={
        <Group gap="xs">
          {standing && (
            <Button
              size="xs"
              variant="default"
              component="a"
              download
              href={`/api/v1/uploads/${encodeURI(upload)}/files.zip`}
              leftSection={<IconDownload size={14} />}
            >
              Files
            </Button>
          )}
          <KeepButton {...{ studyId, proposal }} />
        </Group>
      }
    >
      <Stack gap="sm">
        {standing ? <Figures standing={standing} /> : <Text size="sm">Its point was removed.</Text>}
        <Problem title="It failed" error={standing?.error ?? null} />
        {standing?.warnings.map((warning) => (
          <Alert key={warning} color="yellow" icon={<IconAlertTriangle />} py="xs">
            {warning}
          </Alert>
        ))}
        {repeated.length > 0 && (
          <Text size="sm">
            It has {repeated.map(({ mnemonic }) => mnemonic).join(" and ")} as above, and also:
          </Text>
        )}
        {instructions
          .filter((each) => !repeated.includes(each))
          .map((instruction) => (
            <InstructionView key={instruction.mnemonic} instruction={instruction} />
          ))}
      </Stack>
    </Section>
  );
}
