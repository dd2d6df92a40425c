import { Loader, UnstyledButton } from "@mantine/core";
import {
  type ColumnDef,
  getCoreRowModel,
  type Header,
  type Row,
  useReactTable,
} from "@tanstack/react-table";
import { useVirtualizer } from "@tanstack/react-virtual";
import { type MouseEvent, useMemo, useRef } from "react";
import { Link, useNavigate } from "react-router";
import { BASELINE, type Column } from "@/analysis/columns";
import type { Point } from "@/analysis/point";
import { Flags, StatusBadge } from "@/ui/badges";
import { Value } from "@/ui/Value";
import classes from "./PointTable.module.css";
import { selecting, toggled } from "./selection";
import type { Exploration } from "./useExploration";

/** In rem, as the style sheet has it. */
const ROW_HEIGHT = 2.125;
const SORTED = { asc: "ascending", desc: "descending" } as const;

function Heading({ header, column }: { header: Header<Point, unknown>; column: Column }) {
  const sorted = header.column.getIsSorted();
  const quantity = column.kind === "input" ? undefined : column;
  return (
    <th
      scope="col"
      className={quantity && classes.number}
      aria-sort={sorted ? SORTED[sorted] : undefined}
    >
      <UnstyledButton
        className={classes.heading}
        title={quantity?.help}
        onClick={header.column.getToggleSortingHandler()}
      >
        <span style={{ whiteSpace: column.title.includes(" ") ? "normal" : "nowrap" }}>
          {column.title}
        </span>
        {sorted && <span aria-hidden>{sorted === "asc" ? " ↑" : " ↓"}</span>}
        {quantity?.unit && <small> {quantity.unit}</small>}
      </UnstyledButton>
    </th>
  );
}

function cellClass({ kind, key }: Column): string | undefined {
  if (key === BASELINE) return classes.against;
  return kind === "input" ? undefined : classes.number;
}

function PointRow({
  row,
  position,
  view,
}: {
  row: Row<Point>;
  position: number;
  view: Exploration;
}) {
  const { original: point } = row;
  const navigate = useNavigate();
  const address = `/points/${point.id}`;
  const open = (event: MouseEvent) => {
    const onControl = (event.target as Element).closest("a, input, [data-select]");
    if (!onControl && !getSelection()?.toString()) void navigate(address);
  };
  const quantities = view.shownColumns.flatMap((column) =>
    column.kind === "input" ? [] : [column],
  );
  const failed = point.error && quantities.every((column) => column.value(point) === null);
  const inputs = view.shownColumns.length - quantities.length;
  return (
    <tr
      className={classes.row}
      aria-rowindex={position + 2}
      data-point={point.id}
      data-selected={row.getIsSelected() || undefined}
      onClick={open}
    >
      <td data-select>
        <input
          type="checkbox"
          aria-label={`Select point ${point.id}`}
          checked={row.getIsSelected()}
          onChange={() => view.change(toggled(view.selected, point.id))}
        />
      </td>
      <td>
        <div className={classes.name}>
          <Link to={address} aria-label={`Open point ${point.id}`}>
            #{point.id}
          </Link>
          {point.status === "running" ? (
            <Loader size={11} role="img" aria-label="Running" />
          ) : (
            point.status !== "done" && <StatusBadge status={point.status} />
          )}
          {view.comparable && view.baselines.of(point) === point && (
            <span className={classes.baseline}>Baseline</span>
          )}
          <Flags point={point} wrap={false} />
        </div>
      </td>
      {view.shownColumns.slice(0, failed ? inputs : undefined).map((column) => (
        <td key={column.key} data-column={column.key} className={cellClass(column)}>
          {column.kind === "input" ? column.text(point) : <Value column={column} point={point} />}
        </td>
      ))}
      {failed && quantities.length > 0 && (
        <td colSpan={quantities.length} className={classes.error} title={point.error ?? ""}>
          {point.error}
        </td>
      )}
    </tr>
  );
}

/** The exploration sorts and filters; the table is handed only the rows in view. */
export function PointTable({ view }: { view: Exploration }) {
  const { shown, shownColumns, selected, sort, change } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const rowHeight = useMemo(
    () => ROW_HEIGHT * parseFloat(getComputedStyle(document.documentElement).fontSize),
    [],
  );
  const virtual = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
  });
  const items = virtual.getVirtualItems();
  const [first, end] = [items[0]?.index ?? 0, (items.at(-1)?.index ?? -1) + 1];
  const data = useMemo(() => shown.slice(first, end), [shown, first, end]);
  const columns = useMemo(
    () =>
      shownColumns.map((column): ColumnDef<Point> => ({
        id: column.key,
        accessorFn: column.kind === "input" ? column.text : column.value,
        sortDescFirst: column.kind !== "input" && column.better === "higher",
      })),
    [shownColumns],
  );
  const sorting = sort ? [{ id: sort.replace(/^-/, ""), desc: sort.startsWith("-") }] : [];
  const table = useReactTable({
    data,
    columns,
    getRowId: ({ id }) => String(id),
    getCoreRowModel: getCoreRowModel(),
    manualSorting: true,
    enableMultiSort: false,
    autoResetAll: false,
    state: {
      sorting,
      rowSelection: Object.fromEntries(data.map(({ id }) => [id, selected.has(id)])),
    },
    onSortingChange(update) {
      const [next] = typeof update === "function" ? update(sorting) : update;
      change({ sort: next ? `${next.desc ? "-" : ""}${next.id}` : null });
    },
  });
  const all = shown.every(({ id }) => selected.has(id));
  const spacer = (rows: number) =>
    rows > 0 && <tr aria-hidden style={{ height: rows * rowHeight }} />;

  return (
    <div ref={scroller} className={classes.scroller}>
      <table className={classes.table} aria-label="Points" aria-rowcount={shown.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            <th scope="col" style={{ width: 15 }}>
              <input
                type="checkbox"
                aria-label="Select all"
                checked={all}
                onChange={() => change(selecting(all ? [] : shown.map(({ id }) => id)))}
              />
            </th>
            <th scope="col" className={classes.heading}>
              Point
            </th>
            {table.getFlatHeaders().map((header, index) => {
              const column = shownColumns[index];
              return column && <Heading key={header.id} header={header} column={column} />;
            })}
          </tr>
        </thead>
        <tbody>
          {spacer(first)}
          {table.getRowModel().rows.map((row) => (
            <PointRow key={row.id} row={row} position={first + row.index} view={view} />
          ))}
          {spacer(shown.length - end)}
        </tbody>
      </table>
    </div>
  );
}
