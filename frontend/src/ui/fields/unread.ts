/** Text that was not understood. It takes the place of its field's value, so no older one is ever used. */
export interface Unread {
  unread: string;
  field: string;
  problem: string;
}

export const isUnread = (value: unknown): value is Unread =>
  typeof value === "object" && value !== null && "unread" in value;

/** The first one anywhere in a form's values. */
export function findUnread(value: unknown): Unread | undefined {
  if (isUnread(value)) return value;
  if (typeof value !== "object" || value === null) return undefined;
  return Object.values(value).map(findUnread).find(Boolean);
}
