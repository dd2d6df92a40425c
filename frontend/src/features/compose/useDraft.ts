/** The draft on screen. Every change is kept in this browser, and soon after in the address. */
import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { useRights } from "@/api/session";
import type { Catalog } from "@/api/types";
import { forgetDraft, keepDraft, type Kept, keptDrafts } from "@/ui/keptDrafts";
import { asDraft, decodeDraft, type Draft, encodeDraft } from "./draft";
import { respell } from "./respell";

const COMPOSE = "/new";

/** Compose takes up the latest new study, wherever that was begun. */
const fits = ({ place }: Kept, here: string) =>
  place === here || (here === COMPOSE && !place.endsWith("/extend"));

function begin(fresh: Draft, user: string | undefined) {
  const { pathname, search, hash } = location;
  const here = pathname + search;
  const linked = decodeDraft(hash);
  // A draft in the address comes first, unless the kept one was made from it.
  const kept = keptDrafts(user).find((each) => fits(each, here) && (!linked || each.hash === hash));
  const resumed = asDraft(kept?.draft);
  return {
    draft: resumed ?? linked ?? fresh,
    path: pathname,
    place: kept?.place ?? here,
    isResumed: Boolean(resumed && !linked),
  };
}

export function useDraft(fresh: Draft, catalog: Catalog) {
  const user = useRights().user?.name;
  const [start] = useState(() => begin(fresh, user));
  const [draft, setDraft] = useState(() => respell(start.draft, catalog));
  const [isResumed, setResumed] = useState(start.isResumed);
  const untouched = useRef(draft);
  const [settled] = useDebouncedValue(draft, 250);

  useEffect(() => {
    // The form stays mounted for a moment after the address has moved on to the next page.
    if (settled !== untouched.current && location.pathname === start.path) {
      history.replaceState(history.state, "", encodeDraft(settled));
    }
  }, [settled, start.path]);

  const forget = () => forgetDraft(user, start.place);
  return {
    draft,
    /** The draft once typing has paused. */
    settled,
    /** It was left unfinished earlier. */
    isResumed,
    forget,
    change(next: Draft) {
      setDraft(next);
      keepDraft(user, { place: start.place, hash: location.hash, draft: next });
    },
    startOver() {
      untouched.current = respell(fresh, catalog);
      setDraft(untouched.current);
      setResumed(false);
      forget();
      history.replaceState(history.state, "", location.pathname + location.search);
    },
  };
}
