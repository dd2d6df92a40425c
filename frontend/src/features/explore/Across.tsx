import { MultiSelect } from "@mantine/core";
import { mayCross } from "@/analysis/rivals";
import { Fold } from "@/ui/Fold";
import type { Exploration } from "./useExploration";

/** Lets points compete, on a front or for an answer, although their problems or conditions differ. */
export function Across({ view }: { view: Exploration }) {
  const { usualInputs, varied, rivalry, change } = view;
  const offered = varied.filter(
    (input) => rivalry.across.includes(input) || (mayCross(input) && usualInputs.includes(input)),
  );
  if (offered.length === 0) return null;
  return (
    <Fold label="Let more points compete" inUse={rivalry.across.length > 0}>
      <MultiSelect
        size="xs"
        label="Compete across"
        description="Never across technologies or methods."
        inputWrapperOrder={["label", "input", "description"]}
        comboboxProps={{ keepMounted: false }}
        data={offered.map(({ name, title }) => ({ value: name, label: title }))}
        value={rivalry.across.map(({ name }) => name)}
        onChange={(names) => change({ across: names.join(",") || null })}
      />
    </Fold>
  );
}
