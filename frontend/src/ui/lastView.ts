/** Links back to a study's results return to the filters and chart that were left there. */
import { useEffect } from "react";
import { useLocation } from "react-router";

const searches = new Map<string, string>();

export function resultsAddress(studyId: string): string {
  return `/studies/${studyId}${searches.get(studyId) ?? ""}`;
}

export function useRememberedResults(studyId: string, showing: boolean): void {
  const { search } = useLocation();
  useEffect(() => {
    if (showing) searches.set(studyId, search);
  }, [studyId, showing, search]);
}
