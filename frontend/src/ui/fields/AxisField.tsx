import { Checkbox, Select, TagsInput, TextInput } from "@mantine/core";
import type { Axis, Scalar } from "@/api/types";
import { HELP_BELOW, Numbers, Picks, Switches, withHelp } from "./fields";
import { parseDecimals, parseSizes, type Size } from "./sizes";
import type { Unread } from "./unread";

type Item = Scalar | Size | Unread;

/** What a sweep holds under an axis's key. Nothing leaves the axis to its default. */
export type AxisValue = Item | Item[] | null | undefined;

interface Props<Value> {
  axis: Axis;
  value: Value;
  onChange: (value: AxisValue) => void;
}

/** Whether a value says more than the default does. */
export function isInUse(axis: Axis, value: unknown): boolean {
  return [value ?? []].flat().some((each) => each !== axis.default);
}

const parserOf = ({ kind }: Axis) => (kind === "integer" ? parseSizes : parseDecimals);

function oneNumber(sizes: Size[]): Size[] {
  if (sizes.length > 1 || typeof sizes[0] === "object") throw new Error("Give one number.");
  return sizes;
}

function optionsOf({ choices }: Axis) {
  return choices.map(({ value, help }) => ({ value: String(value), help }));
}

/** A field deals in text, and a choice may be a number. */
function choiceNamed({ choices }: Axis, text: string): Scalar {
  return choices.find(({ value }) => String(value) === text)?.value ?? text;
}

function ManyValues({ axis, value, onChange }: Props<Item[]>) {
  const field = { label: axis.title, help: axis.help, otherwise: axis.otherwise };
  switch (axis.kind) {
    case "choice":
      return (
        <Picks
          {...field}
          options={optionsOf(axis)}
          value={value.map(String)}
          onChange={(chosen) => onChange(chosen.map((text) => choiceNamed(axis, text)))}
        />
      );
    case "switch":
      return <Switches {...field} value={value.map(Boolean)} onChange={onChange} />;
    case "integer":
    case "number":
      return <Numbers {...field} value={value} parse={parserOf(axis)} onChange={onChange} />;
    default:
      return (
        <TagsInput
          label={axis.title}
          description={axis.help}
          inputWrapperOrder={HELP_BELOW}
          placeholder={value.length ? undefined : axis.otherwise}
          splitChars={[]}
          value={value.map((each) => String(each) || axis.otherwise)}
          onChange={onChange}
        />
      );
  }
}

function OneValue({ axis, value, onChange }: Props<Item | undefined>) {
  const field = {
    label: axis.title,
    description: axis.help,
    inputWrapperOrder: HELP_BELOW,
    placeholder: axis.otherwise,
  };
  switch (axis.kind) {
    case "choice":
      return (
        <Select
          {...field}
          {...withHelp(optionsOf(axis))}
          value={value === undefined ? null : String(value)}
          onChange={(text) => onChange(text === null ? undefined : choiceNamed(axis, text))}
        />
      );
    case "switch":
      return (
        <Checkbox
          label={axis.title}
          description={axis.help}
          checked={Boolean(value ?? axis.default)}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
      );
    case "integer":
    case "number":
      return (
        <Numbers
          label={axis.title}
          help={axis.help}
          otherwise={axis.otherwise}
          value={value === undefined ? [] : [value]}
          parse={(text) => oneNumber(parserOf(axis)(text))}
          onChange={([number]) => onChange(number)}
        />
      );
    default:
      return (
        <TextInput
          {...field}
          value={String(value ?? "")}
          onChange={(event) => onChange(event.currentTarget.value || undefined)}
        />
      );
  }
}

/** The field of any axis that has no widget of its own, drawn from its declaration alone. */
export function AxisField({ axis, value, onChange }: Props<AxisValue>) {
  const values = [value ?? []].flat();
  if (!axis.sweeps) return <OneValue axis={axis} value={values[0]} onChange={onChange} />;
  return (
    <ManyValues
      axis={axis}
      value={values}
      onChange={(chosen) => onChange([chosen].flat().length ? chosen : undefined)}
    />
  );
}
