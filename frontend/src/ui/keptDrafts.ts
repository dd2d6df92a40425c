/** Unfinished forms, kept in this browser for each user until they are sent or the user logs out. */
import { readLocalStorageValue } from "@mantine/hooks";

const MOST_KEPT = 8;

export interface Kept {
  /** The address of the form, without its fragment. */
  place: string;
  /** The fragment that the address had then. */
  hash: string;
  draft: unknown;
}

const keyOf = (user: string | undefined) => `ibex-dse drafts of ${user ?? "this browser"}`;

/** The latest first. */
export function keptDrafts(user: string | undefined): Kept[] {
  return readLocalStorageValue<Kept[]>({ key: keyOf(user), defaultValue: [] });
}

function store(user: string | undefined, drafts: Kept[]): void {
  try {
    localStorage.setItem(keyOf(user), JSON.stringify(drafts.slice(0, MOST_KEPT)));
  } catch {
    // Storage is full or switched off. The draft is still in the address.
  }
}

const others = (user: string | undefined, place: string) =>
  keptDrafts(user).filter((each) => each.place !== place);

export const keepDraft = (user: string | undefined, kept: Kept) =>
  store(user, [kept, ...others(user, kept.place)]);

export const forgetDraft = (user: string | undefined, place: string) =>
  store(user, others(user, place));

export const forgetDrafts = (user: string | undefined) => store(user, []);
