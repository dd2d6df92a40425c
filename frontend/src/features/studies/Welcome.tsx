import { Button, Card, Group, SimpleGrid, Stack, Text, Title } from "@mantine/core";
import { IconFlask, IconPlayerPlay } from "@tabler/icons-react";
import { Link, useNavigate } from "react-router";
import { useExamples } from "@/api/catalog";
import { useRights } from "@/api/session";
import { createStudy } from "@/api/studies";
import { useAction } from "@/api/useAction";
import { Empty, Loaded } from "@/ui/states";

/** What an empty dashboard shows. */
export function Welcome() {
  const navigate = useNavigate();
  const examples = useExamples();
  const run = useAction(createStudy, [], { then: ({ id }) => navigate(`/studies/${id}`) });
  if (!useRights().canSubmit) {
    return (
      <Empty icon={IconFlask} title="Nothing is shared yet">
        Studies appear here when their owners share them with the lab.
      </Empty>
    );
  }
  return (
    <Loaded query={examples} what="the examples">
      {([first, ...others]) => (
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
                <Button size="md" variant="default" component={Link} to="/new">
                  Compose your own
                </Button>
              </Group>
              {first && (
                <Text size="sm" c="dimmed" maw={640}>
                  <b>{first.definition.name}.</b> {first.definition.notes}
                </Text>
              )}
            </Stack>
          </Card>
          {others.length > 0 && <Title order={2}>More examples</Title>}
          <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
            {others.map(({ name, definition }) => (
              <Card key={name}>
                <Title order={3}>{definition.name}</Title>
                <Text size="sm" c="dimmed" flex={1} my={6}>
                  {definition.notes}
                </Text>
                <Group>
                  <Button
                    size="xs"
                    variant="light"
                    component={Link}
                    to={`/new?example=${encodeURIComponent(name)}`}
                    aria-label={`Open ${definition.name}`}
                  >
                    Open
                  </Button>
                </Group>
              </Card>
            ))}
          </SimpleGrid>
        </Stack>
      )}
    </Loaded>
  );
}
