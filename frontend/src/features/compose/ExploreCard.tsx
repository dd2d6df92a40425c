import { Card, Stack, Switch } from "@mantine/core";
import { useState } from "react";
import type { Catalog } from "@/api/types";
import { Fold } from "@/ui/Fold";
import type { Draft } from "./draft";
import { firstScenario, ScenarioFields } from "./ScenarioFields";
import { firstSearch, SearchFields, withMetricsFor } from "./SearchFields";

interface Props {
  draft: Draft;
  catalog: Catalog;
  onChange: (draft: Draft) => void;
}

/** What is switched off comes back as it was. */
export function ExploreCard({ draft, catalog, onChange }: Props) {
  const { search, scenario } = draft;
  const [setAside, keep] = useState({ search, scenario });
  const switchSearch = (on: boolean) => {
    if (!on) keep({ ...setAside, search });
    onChange(
      withMetricsFor(
        { ...draft, search: on ? (setAside.search ?? firstSearch(draft)) : null },
        catalog,
      ),
    );
  };
  const switchScenario = (on: boolean) => {
    if (!on) keep({ ...setAside, scenario });
    const next = on ? (setAside.scenario ?? firstScenario(draft)) : null;
    onChange(withMetricsFor({ ...draft, scenario: next }, catalog));
  };
  return (
    <Card component="section" aria-label="Search and scenario" py="xs">
      <Fold label="Search the space, or measure a whole device" inUse={Boolean(search ?? scenario)}>
        <Stack gap="sm" py="xs">
          <Switch
            label="Scenario"
            description="Calls at their rates, and sleep between them. Each design gets its power and battery life."
            checked={Boolean(scenario)}
            onChange={({ currentTarget }) => switchScenario(currentTarget.checked)}
          />
          {scenario && (
            <ScenarioFields
              {...{ scenario, catalog }}
              onChange={(next) => onChange({ ...draft, scenario: next })}
            />
          )}
          <Switch
            label="Search"
            description="Measures only the designs that promise most, so the sweeps may span far more."
            checked={Boolean(search)}
            onChange={({ currentTarget }) => switchSearch(currentTarget.checked)}
          />
          {search && (
            <SearchFields
              {...{ search, catalog }}
              ofDevice={Boolean(scenario)}
              onChange={(next) => onChange({ ...draft, search: next })}
            />
          )}
        </Stack>
      </Fold>
    </Card>
  );
}
