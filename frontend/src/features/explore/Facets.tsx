import { Button, Checkbox, Popover, Stack, TextInput } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import { naturalOrder } from "@/analysis/format";
import { distinct } from "@/analysis/groups";
import { type Exploration, FACET } from "./useExploration";

const MOST_LISTED = 60;

interface FacetProps {
  title: string;
  values: string[];
  text: (value: string) => string;
  chosen: string[];
  onChange: (values: string[]) => void;
}

function Facet({ title, values, text, chosen, onChange }: FacetProps) {
  const [search, setSearch] = useState("");
  const matching = values.filter((value) =>
    text(value).toLowerCase().includes(search.toLowerCase()),
  );
  const summary = chosen.length > 2 ? `${chosen.length} chosen` : chosen.map(text).join(", ");
  return (
    <Popover position="bottom-start" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="xs"
          px={9}
          maw="min(19rem, 100%)"
          variant={chosen.length ? "light" : "default"}
          rightSection={<IconChevronDown size={13} />}
        >
          {chosen.length ? `${title}: ${summary}` : title}
        </Button>
      </Popover.Target>
      <Popover.Dropdown p="sm">
        <Stack gap="xs">
          {values.length > 12 && (
            <TextInput
              size="xs"
              aria-label={`Search ${title}`}
              placeholder={`Search ${values.length} values`}
              value={search}
              onChange={(event) => setSearch(event.currentTarget.value)}
            />
          )}
          <Checkbox.Group value={chosen} onChange={onChange}>
            <Stack gap={8} mah={320} p={3} style={{ overflowY: "auto" }}>
              {distinct([...matching.slice(0, MOST_LISTED), ...chosen]).map((value) => (
                <Checkbox key={value} size="xs" value={value} label={text(value)} />
              ))}
            </Stack>
          </Checkbox.Group>
          <Button size="compact-xs" variant="subtle" onClick={() => onChange([])}>
            Show all
          </Button>
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}

/** A filter for each input that tells points apart, and for status and flags once they do. */
export function Facets({ view }: { view: Exploration }) {
  const { points, inputs, usualInputs, allFacets, facets, change } = view;
  const all = useMemo(() => {
    const unusual = inputs.filter((input) => !usualInputs.includes(input)).map(({ name }) => name);
    return allFacets.map((facet) => {
      const usual = !unusual.includes(facet.key);
      const values = usual ? distinct(points.flatMap(facet.values)).sort(naturalOrder) : [];
      return { facet, values };
    });
  }, [points, inputs, usualInputs, allFacets]);

  return all
    .filter(({ facet, values }) => values.length > 1 || facets.has(facet))
    .map(({ facet, values }) => (
      <Facet
        key={facet.key}
        title={facet.title}
        values={values}
        text={facet.text}
        chosen={facets.get(facet) ?? []}
        onChange={(chosen) => change({ [FACET + facet.key]: chosen })}
      />
    ));
}
