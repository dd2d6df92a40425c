import { Alert, Button, Group, Loader, Stack, Text } from "@mantine/core";
import { IconBulbOff, IconInfoCircle, IconPlayerStop } from "@tabler/icons-react";
import { Navigate, useOutletContext } from "react-router";
import { api, unwrap } from "@/api/client";
import { studyPath } from "@/api/studies";
import { type Suggestion, useSuggestion } from "@/api/suggestions";
import type { StudyDetail } from "@/api/types";
import { useAction } from "@/api/useAction";
import { Empty, Loaded, Problem } from "@/ui/states";
import { ProposalCard } from "./ProposalCard";
import { Standings } from "./Standings";

interface Props {
  study: StudyDetail;
  suggestion: Suggestion;
}

export function SuggestionsTab() {
  const study = useOutletContext<StudyDetail>();
  return study.suggests ? <Suggesting study={study} /> : <Navigate to=".." replace />;
}

function Suggesting({ study }: { study: StudyDetail }) {
  return (
    <Loaded query={useSuggestion(study)} what="the suggestions">
      {(suggestion) =>
        ["measuring", "done"].includes(suggestion.status) ? (
          <Found {...{ study, suggestion }} />
        ) : (
          <NotFound {...{ study, suggestion }} />
        )
      }
    </Loaded>
  );
}

function NotFound({ study, suggestion: { status, error } }: Props) {
  const retry = useAction(
    () => unwrap(api.POST("/api/v1/studies/{study_id}/retry", studyPath(study.id))),
    ["study", "studies", "rows", "point"],
  );
  const again = study.can_edit ? () => retry.mutate() : undefined;
  if (status === "failed") {
    return <Problem title="No instructions could be found" error={error ?? ""} retry={again} />;
  }
  if (status === "cancelled") {
    const action = again && <Button onClick={again}>Try again</Button>;
    return <Empty icon={IconPlayerStop} title="It was cancelled" action={action} />;
  }
  return (
    <Group role="status" justify="center" py={48}>
      <Loader size="sm" />
      <Text size="sm">Profiling the call, and looking for patterns</Text>
    </Group>
  );
}

function Found({ study, suggestion }: Props) {
  const { proposals, why_no_more, standard } = suggestion;
  return (
    <Stack gap="sm">
      {proposals.length === 0 && (
        <Empty icon={IconBulbOff} title="Nothing to suggest">
          {why_no_more}
        </Empty>
      )}
      {proposals.length + standard.length > 0 && <Standings suggestion={suggestion} />}
      {proposals.map((proposal, place) => (
        <ProposalCard
          key={proposal.number}
          studyId={study.id}
          proposal={proposal}
          before={proposals[place - 1]}
        />
      ))}
      {proposals.length > 0 && why_no_more && (
        <Alert color="gray" icon={<IconInfoCircle />} py="xs">
          {why_no_more}
        </Alert>
      )}
    </Stack>
  );
}
