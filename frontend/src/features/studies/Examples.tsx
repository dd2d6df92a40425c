import { Badge, Button, Card, Group, SimpleGrid, Text, Title } from "@mantine/core";
import { IconPlayerPlay } from "@tabler/icons-react";
import { Link, useNavigate } from "react-router";
import { useExamples } from "@/api/catalog";
import { useRights } from "@/api/session";
import { createStudy } from "@/api/studies";
import type { Schemas, StudyInput } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Page } from "@/ui/Page";
import { Loaded } from "@/ui/states";

export function useRunStudy() {
  const navigate = useNavigate();
  return useAction((study: StudyInput) => createStudy(study), [], {
    then: ({ id, definition }) => navigate(`/studies/${id}${definition.paper ? "/published" : ""}`),
  });
}

export function ExampleCards({ examples }: { examples: Schemas["Example"][] }) {
  const run = useRunStudy();
  const { canSubmit } = useRights();
  return (
    <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
      {examples.map(({ name, definition }) => (
        <Card key={name} component="section" aria-label={definition.name}>
          <Title order={2} size="h3">
            {definition.name}
          </Title>
          <Text size="sm" c="dimmed" flex={1} mt={4} mb="sm">
            {definition.notes}
          </Text>
          <Group gap="xs">
            {canSubmit && (
              <>
                <Button
                  size="xs"
                  variant="light"
                  leftSection={<IconPlayerPlay size={14} />}
                  loading={run.isPending && run.variables === definition}
                  onClick={() => run.mutate(definition)}
                >
                  Run
                </Button>
                <Button
                  size="xs"
                  variant="default"
                  component={Link}
                  to={`/new?example=${encodeURIComponent(name)}`}
                >
                  Edit first
                </Button>
              </>
            )}
            {definition.search && (
              <Badge color="gray" ml="auto">
                Search
              </Badge>
            )}
            {definition.paper && (
              <Badge color="gray" ml="auto">
                Beside published figures
              </Badge>
            )}
          </Group>
        </Card>
      ))}
    </SimpleGrid>
  );
}

export function ExamplesPage() {
  return (
    <Page narrow title="Examples" lead="Studies to run as they are, or to start your own from.">
      <Loaded query={useExamples()} what="the examples">
        {(examples) => <ExampleCards examples={examples} />}
      </Loaded>
    </Page>
  );
}
