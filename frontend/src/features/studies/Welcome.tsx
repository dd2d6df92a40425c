import { Button, Card, Group, Stack, Text, Title } from "@mantine/core";
import { IconFlask, IconPlayerPlay, IconTarget } from "@tabler/icons-react";
import { Link } from "react-router";
import { useExamples } from "@/api/catalog";
import { useRights } from "@/api/session";
import { Empty, Loaded } from "@/ui/states";
import { ExampleCards, useRunStudy } from "./Examples";

/** What an empty dashboard shows. */
export function Welcome() {
  const examples = useExamples();
  const run = useRunStudy();
  if (!useRights().canSubmit) {
    return (
      <Empty icon={IconFlask} title="Nothing is shared yet">
        Studies appear here when their owners share them with the lab.
      </Empty>
    );
  }
  return (
    <Loaded query={examples} what="the examples">
      {([first, second, ...others]) => (
        <Stack gap="lg">
          <Card py={48}>
            <Stack align="center" ta="center" gap="sm">
              <Title order={2} fz={28}>
                Is that instruction worth its silicon?
              </Title>
              <Text c="dimmed" maw={640}>
                Choose Ibex cores, extensions and firmware. Each combination is simulated, checked
                and synthesised, and gives its cycles, area, memory and energy.
              </Text>
              <Group mt="sm">
                {first && (
                  <Button
                    size="md"
                    leftSection={<IconPlayerPlay size={18} />}
                    loading={run.isPending && run.variables === first.definition}
                    onClick={() => run.mutate(first.definition)}
                  >
                    Run the example study
                  </Button>
                )}
                {second && (
                  <Button
                    size="md"
                    variant="light"
                    leftSection={<IconTarget size={18} />}
                    loading={run.isPending && run.variables === second.definition}
                    onClick={() => run.mutate(second.definition)}
                  >
                    Run the example search
                  </Button>
                )}
                <Button size="md" variant="default" component={Link} to="/new">
                  Compose your own
                </Button>
              </Group>
              {[first, second].map(
                (example) =>
                  example && (
                    <Text key={example.name} size="sm" c="dimmed" maw={640}>
                      <b>{example.definition.name.replace(/[^?]$/, "$&.")}</b>{" "}
                      {example.definition.notes}
                    </Text>
                  ),
              )}
            </Stack>
          </Card>
          {others.length > 0 && <Title order={2}>More examples</Title>}
          <ExampleCards examples={others} />
        </Stack>
      )}
    </Loaded>
  );
}
