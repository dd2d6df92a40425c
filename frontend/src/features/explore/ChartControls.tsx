import { MultiSelect, Select, Stack, Switch } from "@mantine/core";
import { inputColumn, type Quantity } from "@/analysis/columns";
import { Across } from "./Across";
import type { Choice } from "./chartChoice";
import { columnOptions } from "./columnOptions";
import type { Exploration } from "./useExploration";

const AUTOMATIC = "automatic";

export function ChartControls({ view, choice }: { view: Exploration; choice: Choice }) {
  const { change, varied, quantities } = view;
  const options = columnOptions(quantities.values());
  const quantity = (label: string, param: string, value: Quantity) => (
    <Select
      size="xs"
      label={label}
      data={options}
      value={value.key}
      comboboxProps={{ keepMounted: false }}
      onChange={(key) => change({ [param]: key })}
    />
  );
  const toggle = (label: string, param: string, checked: boolean, inverted = false) => (
    <Switch
      size="xs"
      label={label}
      checked={checked}
      onChange={(event) =>
        change({ [param]: event.currentTarget.checked !== inverted ? "1" : null })
      }
    />
  );
  const colour = (
    <Select
      size="xs"
      label="Colour by"
      comboboxProps={{ keepMounted: false }}
      data={[
        { value: AUTOMATIC, label: "Automatic" },
        ...varied.map(({ name, title }) => ({ value: name, label: title })),
      ]}
      value={choice.colour?.name ?? AUTOMATIC}
      onChange={(key) => change({ colour: key === AUTOMATIC ? null : key })}
    />
  );

  const controls = {
    bars: (
      <>
        {quantity("Metric", "metric", choice.metric)}
        {colour}
        {view.comparable &&
          choice.metric.kind === "metric" &&
          toggle("Relative to baseline", "rel", choice.relative)}
        {toggle("Log scale", "log", choice.log)}
      </>
    ),
    pareto: (
      <>
        {quantity("X axis", "x", choice.x)}
        {quantity("Y axis", "y", choice.y)}
        <MultiSelect
          size="xs"
          label="Front over"
          data={columnOptions([...quantities.values()].filter(({ better }) => better))}
          value={choice.objectives.map(({ key }) => key)}
          comboboxProps={{ keepMounted: false }}
          onChange={(chosen) => change({ front: chosen.join(",") })}
        />
        {colour}
        {toggle("Log X", "logx", choice.logX)}
        {toggle("Log Y", "logy", choice.logY)}
        <Across view={view} />
      </>
    ),
    stack: (
      <Select
        size="xs"
        label="Breakdown of"
        data={choice.stacks.map(({ key, title }) => ({ value: key, label: title }))}
        value={choice.stack?.key ?? null}
        onChange={(stack) => change({ stack })}
      />
    ),
    length: (
      <>
        {quantity("Metric", "curve", choice.curve)}
        {toggle("Log X", "linear", !choice.linearLength, true)}
        {toggle("Log Y", "logy", choice.logY)}
      </>
    ),
    rate: <Across view={view} />,
    parallel: (
      <>
        <MultiSelect
          size="xs"
          label="Axes"
          comboboxProps={{ keepMounted: false }}
          data={columnOptions([...varied.map(inputColumn), ...quantities.values()])}
          value={[
            ...choice.inputAxes.map(({ name }) => name),
            ...choice.quantityAxes.map(({ key }) => key),
          ]}
          onChange={(axes) => change({ axes: axes.join(",") })}
        />
        {colour}
      </>
    ),
  };
  return (
    <Stack key={choice.chart} gap="xs">
      {controls[choice.chart]}
    </Stack>
  );
}
