/** The few kinds of field that forms of axes are made of. */
import {
  Checkbox,
  CheckIcon,
  type ComboboxItem,
  Group,
  MultiSelect,
  SimpleGrid,
  Text,
  TextInput,
} from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { groupBy } from "@/analysis/groups";
import { formatSizes, type Size } from "./sizes";

export interface Option {
  value: string;
  help?: string;
  group?: string;
  disabled?: boolean;
}

interface ChoicesProps {
  options: Option[];
  value: readonly string[];
  onChange: (value: string[]) => void;
}

/** A few choices, each with its help in view. */
export function Ticks({ options, value, onChange }: ChoicesProps) {
  return (
    <Checkbox.Group value={[...value]} onChange={onChange}>
      <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
        {options.map(({ value, help, disabled }) => (
          <Checkbox
            key={value}
            value={value}
            label={value}
            description={help}
            disabled={disabled}
          />
        ))}
      </SimpleGrid>
    </Checkbox.Group>
  );
}

export function withHelp(options: Option[]) {
  const grouped = options.some(({ group }) => group);
  return {
    data: grouped
      ? [...groupBy(options, ({ group }) => group ?? "")].map(([group, items]) => ({
          group,
          items: items.map(({ value }) => value),
        }))
      : options.map(({ value }) => value),
    renderOption: ({ option, checked }: { option: ComboboxItem; checked?: boolean }) => (
      <div>
        <Group gap={6}>
          {option.label}
          {checked && <CheckIcon size={10} />}
        </Group>
        <Text size="xs" opacity={0.8}>
          {options.find(({ value }) => value === option.value)?.help}
        </Text>
      </div>
    ),
    comboboxProps: { keepMounted: false },
  };
}

export interface Labelled {
  label: string;
  help?: string;
  /** What applies while the field is empty. */
  otherwise?: string;
}

export const HELP_BELOW: ("label" | "input" | "description" | "error")[] = [
  "label",
  "input",
  "description",
  "error",
];

/** Many choices, each with its help in the list. */
export function Picks({
  label,
  help,
  otherwise,
  options,
  value,
  onChange,
}: ChoicesProps & Labelled) {
  return (
    <MultiSelect
      {...withHelp(options)}
      label={label}
      description={help}
      inputWrapperOrder={HELP_BELOW}
      placeholder={value.length ? undefined : otherwise}
      searchable
      nothingFoundMessage="No such name"
      value={[...value]}
      onChange={onChange}
    />
  );
}

interface NumbersProps<T> extends Labelled {
  value: readonly T[];
  parse: (text: string) => T[];
  onChange: (value: T[]) => void;
}

/** Text that does not parse makes the form invalid, so an older value is never submitted for it. */
export function Numbers<T extends Size>({
  label,
  help,
  otherwise,
  value,
  parse,
  onChange,
}: NumbersProps<T>) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; error?: string }>();
  useEffect(() => input.current?.setCustomValidity(typed?.error ?? ""), [typed]);
  const type = (text: string) => {
    try {
      onChange(parse(text));
      setTyped({ text });
    } catch (problem) {
      setTyped({ text, error: (problem as Error).message });
    }
  };
  return (
    <TextInput
      ref={input}
      label={label}
      description={help}
      inputWrapperOrder={HELP_BELOW}
      placeholder={otherwise}
      value={typed?.text ?? formatSizes(value)}
      error={typed?.error}
      onChange={(event) => type(event.currentTarget.value)}
      onBlur={() => !typed?.error && setTyped(undefined)}
    />
  );
}

export function Switches({
  value,
  onChange,
  ...field
}: Labelled & { value: readonly boolean[]; onChange: (value: boolean[]) => void }) {
  return (
    <Picks
      {...field}
      options={[{ value: "off" }, { value: "on" }]}
      value={value.map((on) => (on ? "on" : "off"))}
      onChange={(chosen) => onChange(chosen.map((text) => text === "on"))}
    />
  );
}
