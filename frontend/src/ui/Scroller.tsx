import type { ReactNode } from "react";

/** A table that is wider than the screen scrolls by itself, and not with the page. */
export function Scroller({ children }: { children: ReactNode }) {
  return (
    <div tabIndex={0} style={{ overflowX: "auto" }}>
      {children}
    </div>
  );
}
