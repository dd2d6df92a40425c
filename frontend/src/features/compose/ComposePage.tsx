import { IconLock } from "@tabler/icons-react";
import { useLocation, useParams, useSearchParams } from "react-router";
import { useCatalog, useExamples } from "@/api/catalog";
import { useRights } from "@/api/session";
import { useStudy } from "@/api/studies";
import type { StudyDetail } from "@/api/types";
import { Empty, Loaded } from "@/ui/states";
import { Composer } from "./Composer";
import { BLANK, type Draft, draftAbout, draftOf, withSweeps } from "./draft";

function Start({ from, extending }: { from: Draft; extending?: StudyDetail }) {
  const { key } = useLocation();
  const catalog = useCatalog();
  if (!useRights().canSubmit) {
    return (
      <Empty icon={IconLock} title="Viewers cannot run studies">
        Ask an admin to make you a member.
      </Empty>
    );
  }
  return (
    <Loaded query={catalog} what="the catalog">
      {(catalog) => <Composer key={key} catalog={catalog} initial={from} extending={extending} />}
    </Loaded>
  );
}

export function NewStudyPage() {
  const [params] = useSearchParams();
  const wanted = params.get("example");
  const examples = useExamples();
  if (!wanted) return <Start from={draftAbout(params)} />;
  return (
    <Loaded query={examples} what="the example">
      {(all) => {
        const example = all.find(({ name }) => name === wanted);
        return <Start from={example ? draftOf(example.definition) : BLANK} />;
      }}
    </Loaded>
  );
}

export function DuplicatePage() {
  return (
    <Loaded query={useStudy(useParams().id ?? "")} what="the study">
      {({ definition }) => {
        const copy = draftOf({ ...definition, name: `${definition.name.slice(0, 190)} (copy)` });
        // What was added to a search followed from its results.
        const searched = copy.sweep.slice(0, definition.search?.sweeps ?? undefined);
        return <Start from={withSweeps(copy, searched)} />;
      }}
    </Loaded>
  );
}

/** New sweeps start from the study's last one, which is usually close to what is wanted. */
export function ExtendPage() {
  return (
    <Loaded query={useStudy(useParams().id ?? "")} what="the study">
      {(study) => {
        const { sweep, ...rest } = draftOf(study.definition);
        return <Start from={{ ...rest, search: null, sweep: sweep.slice(-1) }} extending={study} />;
      }}
    </Loaded>
  );
}
