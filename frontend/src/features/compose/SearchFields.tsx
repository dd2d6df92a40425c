import { CloseButton, Group, MultiSelect, Select, SimpleGrid, Stack, Text } from "@mantine/core";
import { upperFirst } from "@mantine/hooks";
import { count } from "@/analysis/format";
import { NEVER_CROSSED } from "@/analysis/inputs";
import type { Catalog, Metric } from "@/api/types";
import { HELP_BELOW } from "@/ui/fields/fields";
import { Amount } from "./Amount";
import type { Draft, DraftSearch } from "./draft";
import { More } from "./More";

const BUDGETS = ["syntheses", "points", "minutes"] as const;
const USUAL_BUDGET = { syntheses: 30, points: null, minutes: null };
const MOST_OBJECTIVES = 4;

export function firstSearch({ scenario }: Draft): DraftSearch {
  const ofDevice = scenario?.battery ? "battery_days" : "average_power_uw";
  return { objectives: [scenario ? ofDevice : "energy_nj", "area_kge"], budget: USUAL_BUDGET };
}

function applies({ measure, of_call, of_device }: Metric, ofDevice: boolean): boolean {
  return measure !== "layout" && !(ofDevice ? of_call : of_device);
}

/** With a scenario switched on or off, an objective that no longer applies gives way to the usual one. */
export function withMetricsFor(draft: Draft, { metrics }: Catalog): Draft {
  const { search, scenario } = draft;
  if (!search) return draft;
  const stays = (name: string) => !metrics[name] || applies(metrics[name], Boolean(scenario));
  const [usual = ""] = firstSearch(draft).objectives;
  const objectives = [...new Set(search.objectives.map((name) => (stays(name) ? name : usual)))];
  return { ...draft, search: { ...search, objectives } };
}

const optionOf = ({ name, title, unit }: Metric) => ({
  value: name,
  label: unit ? `${title} (${unit})` : title,
});

interface Props {
  search: DraftSearch;
  catalog: Catalog;
  ofDevice: boolean;
  onChange: (search: DraftSearch) => void;
}

function Limits({
  search,
  catalog,
  offered,
  onChange,
}: Omit<Props, "ofDevice"> & { offered: Metric[] }) {
  const limits = search.limits ?? {};
  const set = (next: typeof limits) => onChange({ ...search, limits: next });
  return (
    <Stack gap="xs">
      {Object.entries(limits).map(([name, bounds]) => {
        const title = catalog.metrics[name] ? optionOf(catalog.metrics[name]).label : name;
        const bound = (end: "min" | "max", label: string) => (
          <Amount
            w={120}
            size="xs"
            aria-label={`${title}, ${label}`}
            placeholder={label}
            value={bounds[end]}
            onChange={(value) => set({ ...limits, [name]: { ...bounds, [end]: value } })}
          />
        );
        return (
          <Group key={name} gap="xs">
            <Text size="sm" w={190}>
              {title}
            </Text>
            {bound("min", "at least")}
            {bound("max", "at most")}
            <CloseButton
              aria-label={`Remove the limit on ${title}`}
              onClick={() =>
                set(Object.fromEntries(Object.entries(limits).filter(([key]) => key !== name)))
              }
            />
          </Group>
        );
      })}
      <Select
        size="xs"
        maw={320}
        aria-label="Add a limit"
        placeholder="Add a limit"
        searchable
        comboboxProps={{ keepMounted: false }}
        data={offered.filter(({ name }) => !(name in limits)).map(optionOf)}
        value={null}
        onChange={(name) => name && set({ ...limits, [name]: { min: null, max: null } })}
      />
    </Stack>
  );
}

export function SearchFields({ search, catalog, ofDevice, onChange }: Props) {
  const offered = Object.values(catalog.metrics).filter((metric) => applies(metric, ofDevice));
  const budget = search.budget ?? USUAL_BUDGET;
  const conditions = Object.values(catalog.inputs).filter(
    ({ name, role, detail_of, only_with }) =>
      search.across?.includes(name) ||
      (role === "condition" &&
        !NEVER_CROSSED.includes(name) &&
        !detail_of.length &&
        only_with !== "layout"),
  );
  const { seed = 0, at_once: atOnce = 4, across = [] } = search;
  return (
    <Stack gap="sm" role="group" aria-label="Search" pl={{ sm: 48 }}>
      <MultiSelect
        label="Objectives"
        description="Each in its better direction. Two or more give a front."
        inputWrapperOrder={HELP_BELOW}
        searchable
        maxValues={MOST_OBJECTIVES}
        comboboxProps={{ keepMounted: false }}
        data={offered.filter(({ better }) => better).map(optionOf)}
        value={search.objectives}
        onChange={(objectives) => onChange({ ...search, objectives })}
      />
      <Limits {...{ search, catalog, offered, onChange }} />
      <SimpleGrid cols={{ base: 1, md: 3 }}>
        {BUDGETS.map((kind) => (
          <Amount
            key={kind}
            label={`Budget of ${kind}`}
            placeholder="No limit"
            allowDecimal={kind === "minutes"}
            allowNegative={false}
            value={budget[kind]}
            onChange={(value) => onChange({ ...search, budget: { ...budget, [kind]: value } })}
          />
        ))}
      </SimpleGrid>
      <More
        label="Seed, and conditions that compete"
        inUse={seed !== 0 || atOnce !== 4 || across.length > 0}
      >
        <MultiSelect
          label="Compete across"
          description="Any other condition that varies is searched apart."
          inputWrapperOrder={HELP_BELOW}
          comboboxProps={{ keepMounted: false }}
          data={conditions.map(({ name, title }) => ({ value: name, label: upperFirst(title) }))}
          value={across}
          onChange={(names) => onChange({ ...search, across: names })}
        />
        <Amount
          label="Seed of the search"
          allowDecimal={false}
          value={seed}
          onChange={(value) => onChange({ ...search, seed: value ?? 0 })}
        />
        <Amount
          label="Netlists at once"
          description="Raise it to the number of your workers' slots."
          inputWrapperOrder={HELP_BELOW}
          allowDecimal={false}
          value={atOnce}
          onChange={(value) => onChange({ ...search, at_once: value ?? 4 })}
        />
      </More>
      {search.sweeps && (
        <Text size="xs" c="dimmed">
          The search spans the first {count(search.sweeps, "sweep")}. The others are measured whole.
        </Text>
      )}
    </Stack>
  );
}
