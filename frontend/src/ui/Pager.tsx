import { Pagination, type PaginationProps } from "@mantine/core";
import { useEffect } from "react";
import { useUrl } from "./useUrl";

export function usePage(): number {
  const [params] = useUrl();
  return Math.max(1, Math.floor(Number(params.get("page"))) || 1);
}

interface Props extends Pick<PaginationProps, "mt" | "size"> {
  pages: number;
  /** The count is that of an earlier request. */
  isStale: boolean;
}

/** The page is in the address. When it no longer exists, the last one takes its place. */
export function Pager({ pages, isStale, ...style }: Props) {
  const [, change] = useUrl();
  const page = usePage();
  const last = Math.max(1, pages);
  useEffect(() => {
    if (page <= last || isStale) return;
    // A change of address draws at once, which React allows only once its effects have run.
    queueMicrotask(() => change({ page: last > 1 ? String(last) : null }));
  }, [page, last, isStale, change]);
  return (
    <Pagination
      {...style}
      hideWithOnePage
      total={pages}
      value={page}
      getControlProps={(control) => ({ "aria-label": `${control} page` })}
      onChange={(next) => change({ page: String(next) }, "push")}
    />
  );
}
