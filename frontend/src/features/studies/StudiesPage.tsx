import { Anchor, Button, Card, Checkbox, Group, Table, Text } from "@mantine/core";
import { IconArrowsDiff, IconPlus, IconSearch } from "@tabler/icons-react";
import { Link } from "react-router";
import { formatDate } from "@/analysis/format";
import { useRights } from "@/api/session";
import { useStudies } from "@/api/studies";
import type { StudySummary } from "@/api/types";
import { CountsBar, countsText } from "@/ui/CountsBar";
import { Page } from "@/ui/Page";
import { Pager, usePage } from "@/ui/Pager";
import { SearchField } from "@/ui/SearchField";
import { Empty, Loaded } from "@/ui/states";
import { useUrl } from "@/ui/useUrl";
import { ImportArchive } from "./ImportArchive";
import { StudyBadges } from "./StudyBadges";
import { StudyMenu } from "./StudyMenu";
import { Welcome } from "./Welcome";

const PAGE_SIZE = 25;

function StudyTable({ studies }: { studies: StudySummary[] }) {
  const { accounts } = useRights();
  const [params, change] = useUrl();
  const ticked = params.getAll("study");
  const tick = (id: string) =>
    change({ study: ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id] });
  return (
    <Card py={4} px={0}>
      <Table.ScrollContainer minWidth={760} type="native">
        <Table aria-label="Studies" verticalSpacing="sm" horizontalSpacing="md">
          <Table.Thead>
            <Table.Tr>
              <Table.Th colSpan={2}>Study</Table.Th>
              <Table.Th>Status</Table.Th>
              <Table.Th w={220}>Points</Table.Th>
              {accounts && <Table.Th>Owner</Table.Th>}
              <Table.Th colSpan={2}>Created</Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {studies.map((study) => (
              <Table.Tr key={study.id}>
                <Table.Td w={20} pr={0}>
                  <Checkbox
                    size="xs"
                    aria-label={`Select ${study.name}`}
                    checked={ticked.includes(study.id)}
                    onChange={() => tick(study.id)}
                  />
                </Table.Td>
                <Table.Td w="50%" className="wrap-anywhere">
                  <Anchor component={Link} to={`/studies/${study.id}`} fw={600} size="sm">
                    {study.name}
                  </Anchor>
                  <Text size="xs" c="dimmed" lineClamp={2}>
                    {study.notes}
                  </Text>
                </Table.Td>
                <Table.Td>
                  <Group gap={6} wrap="nowrap">
                    <StudyBadges study={study} />
                  </Group>
                </Table.Td>
                <Table.Td>
                  <Text size="xs" mb={4}>
                    {countsText(study.counts)}
                  </Text>
                  <CountsBar counts={study.counts} label={`Points of ${study.name}`} />
                </Table.Td>
                {accounts && <Table.Td>{study.owner}</Table.Td>}
                <Table.Td c="dimmed" style={{ whiteSpace: "nowrap" }}>
                  {formatDate(study.created_at)}
                </Table.Td>
                <Table.Td w={40}>
                  <StudyMenu study={study} />
                </Table.Td>
              </Table.Tr>
            ))}
          </Table.Tbody>
        </Table>
      </Table.ScrollContainer>
    </Card>
  );
}

export function StudiesPage() {
  const { canSubmit } = useRights();
  const [params, change] = useUrl();
  const q = params.get("q") ?? "";
  const page = usePage();
  const query = useStudies({
    q: q.slice(0, 200),
    limit: PAGE_SIZE,
    offset: (page - 1) * PAGE_SIZE,
  });
  const ticked = params.getAll("study");
  const none = query.data?.total === 0 && !q && !query.isPlaceholderData;
  const actions = (
    <>
      {ticked.length > 0 && (
        <Button
          variant="light"
          leftSection={<IconArrowsDiff size={16} />}
          component={Link}
          to={`/compare?${new URLSearchParams(ticked.map((id) => ["study", id]))}`}
        >
          Compare {ticked.length}
        </Button>
      )}
      <SearchField
        w={260}
        label="Search names and notes"
        value={q}
        onChange={(text) => change({ q: text || null, page: null })}
      />
    </>
  );
  return (
    <Page
      narrow
      title="Studies"
      actions={
        query.data && (
          <>
            {!none && actions}
            {canSubmit && <ImportArchive />}
            {canSubmit && !none && (
              <Button leftSection={<IconPlus size={16} />} component={Link} to="/new">
                New study
              </Button>
            )}
          </>
        )
      }
    >
      <Loaded query={query} what="the studies">
        {({ items, total }) =>
          none ? (
            <Welcome />
          ) : (
            <>
              {items.length > 0 ? (
                <StudyTable studies={items} />
              ) : (
                <Empty
                  icon={IconSearch}
                  title="No study matches"
                  action={<Button onClick={() => change({ q: null, page: null })}>Show all</Button>}
                />
              )}
              <Pager pages={Math.ceil(total / PAGE_SIZE)} isStale={query.isPlaceholderData} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
