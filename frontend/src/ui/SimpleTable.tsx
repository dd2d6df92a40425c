import { Table, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Scroller } from "./Scroller";
import classes from "./SimpleTable.module.css";

interface Props<Row> {
  label: string;
  rows: readonly Row[];
  /** Each heading, with the cell that it gives a row. */
  columns: Record<string, (row: Row) => ReactNode>;
  /** Headings of the columns that align to the right. */
  right?: string[];
  empty?: string;
}

export function SimpleTable<Row>({ label, rows, columns, right = [], empty }: Props<Row>) {
  if (rows.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        {empty}
      </Text>
    );
  }
  const align = (heading: string) => (right.includes(heading) ? "right" : undefined);
  return (
    <Scroller>
      <Table
        aria-label={label}
        className={"Actions" in columns ? classes.stacking : undefined}
        fz={13}
        verticalSpacing={6}
      >
        <Table.Thead>
          <Table.Tr>
            {Object.keys(columns).map((heading) => (
              <Table.Th key={heading} ta={align(heading)}>
                {heading}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={index}>
              {Object.entries(columns).map(([heading, cell]) => (
                <Table.Td key={heading} data-heading={heading} ta={align(heading)}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </Scroller>
  );
}
