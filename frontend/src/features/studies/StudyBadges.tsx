import { useRights } from "@/api/session";
import type { StudySummary } from "@/api/types";
import { SharingBadge, StatusBadge } from "@/ui/badges";

/** A study that has ended is "done" to the API, however its points ended. */
function outcome({ status, counts }: StudySummary): string {
  if (status !== "done") return status;
  if (counts.cancelled > 0) return "cancelled";
  if (counts.failed === 0) return "done";
  return counts.done === 0 ? "failed" : "partly_failed";
}

export function StudyBadges({ study }: { study: StudySummary }) {
  return (
    <>
      <StatusBadge status={outcome(study)} />
      {useRights().accounts && <SharingBadge shared={study.shared} />}
    </>
  );
}
