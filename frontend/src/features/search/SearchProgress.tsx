import {
  Alert,
  Button,
  Group,
  Modal,
  NumberInput,
  Progress,
  SimpleGrid,
  Text,
} from "@mantine/core";
import { upperFirst, useDisclosure } from "@mantine/hooks";
import { IconPlayerPause, IconPlus } from "@tabler/icons-react";
import { fixed } from "@/analysis/format";
import { type Budget, type SearchReport, setBudget, stopSearch } from "@/api/search";
import type { StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Form, number } from "@/ui/Form";
import { Section } from "@/ui/Page";

interface Props {
  study: StudyDetail;
  report: SearchReport;
}

const KINDS = ["syntheses", "points", "minutes"] as const;
const STALE = ["study", "studies", "rows"];

const ENDINGS = {
  budget: "The budget is spent",
  exhausted: "No design is left",
  stopped: "Stopped",
  stuck: "The search cannot go on",
};

function stateOf({ ending, stopping }: SearchReport): string {
  if (ending) return ENDINGS[ending];
  return stopping ? "Finishing the points in progress" : "Searching";
}

function Meter({
  label,
  value,
  most,
  text,
}: {
  label: string;
  value: number;
  most: number;
  text: string;
}) {
  return (
    <div>
      <Group justify="space-between" gap="xs">
        <Text size="xs" c="dimmed">
          {label}
        </Text>
        <Text size="sm" fw={600}>
          {text}
        </Text>
      </Group>
      <Progress aria-label={label} value={Math.min(100, (100 * value) / most)} />
    </div>
  );
}

function SpaceSeen({ report: { space, seen } }: { report: SearchReport }) {
  const most = space.designs ?? space.combinations;
  const noun = space.designs === null ? "combinations" : "designs";
  const text = `${fixed(seen.designs, 0)} of ${fixed(most, 0)} ${noun}`;
  return <Meter label="Space seen" value={seen.designs} most={most} text={text} />;
}

function BudgetForm({ study, report, onDone }: Props & { onDone: () => void }) {
  const { budget, spent } = report;
  const save = useAction(
    (fields: FormData) =>
      setBudget(
        study.id,
        Object.fromEntries(KINDS.map((kind) => [kind, number(fields, kind)])) as Budget,
      ),
    STALE,
    { inline: true, then: onDone },
  );
  const more = (kind: (typeof KINDS)[number]) =>
    budget[kind] === null
      ? undefined
      : Math.ceil(Math.max(budget[kind], 1.5 * spent[kind], spent[kind] + 1));
  return (
    <Form action={save} verb="Search on">
      <Text size="sm">
        Each is a total, with what has been spent. The search ends at the first that it reaches.
      </Text>
      {KINDS.map((kind) => (
        <NumberInput
          key={kind}
          name={kind}
          label={upperFirst(kind)}
          description={`${fixed(spent[kind], 0)} spent`}
          placeholder="No limit"
          min={0}
          allowDecimal={kind === "minutes"}
          defaultValue={more(kind)}
        />
      ))}
    </Form>
  );
}

export function SearchProgress({ study, report }: Props) {
  const [asking, dialog] = useDisclosure();
  const stop = useAction(() => stopSearch(study.id), STALE);
  const { budget, spent, ending, stopping } = report;
  const hasMore = ending !== "exhausted" || study.counts.cancelled > 0;
  const actions = study.can_edit && (
    <Group gap="xs">
      {!ending && !stopping && (
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlayerPause size={15} />}
          loading={stop.isPending}
          onClick={() => stop.mutate()}
        >
          Stop searching
        </Button>
      )}
      {hasMore && (
        <Button
          size="xs"
          variant="default"
          leftSection={<IconPlus size={15} />}
          onClick={dialog.open}
        >
          More budget
        </Button>
      )}
    </Group>
  );
  return (
    <Section title={stateOf(report)} help={`${upperFirst(report.question)}.`} actions={actions}>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="xl" verticalSpacing="xs">
        {KINDS.map(
          (kind) =>
            budget[kind] !== null && (
              <Meter
                key={kind}
                label={`Budget of ${kind}`}
                value={spent[kind]}
                most={budget[kind]}
                text={`${fixed(spent[kind], 0)} of ${budget[kind].toLocaleString("en-US")}`}
              />
            ),
        )}
        <SpaceSeen report={report} />
      </SimpleGrid>
      <Text size="sm" mt="sm">
        {report.summary}
      </Text>
      {report.notice && (
        <Alert color={ending ? "red" : "yellow"} mt="sm" py="xs">
          {report.notice}
        </Alert>
      )}
      <Modal opened={asking} title="More budget" onClose={dialog.close}>
        <BudgetForm {...{ study, report }} onDone={dialog.close} />
      </Modal>
    </Section>
  );
}
