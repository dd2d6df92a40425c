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
import type { Scalar } from "@/api/types";
import { formatSizes, type Size } from "./sizes";
import { isUnread, type Unread } from "./unread";

export interface Option {
  value: string;
  help?: string;
  group?: string;
  disabled?: boolean;
  indeterminate?: boolean;
}

interface ChoicesProps {
  options: Option[];
  value: readonly string[];
  onChange: (value: string[]) => void;
}

export const UNKNOWN = "Not known here. Untick it.";

/** A few choices, each with its help in view. A chosen name that is not among them shows too. */
export function Ticks({ options, value, onChange }: ChoicesProps) {
  const unknown = value.filter((name) => !options.some((option) => option.value === name));
  return (
    <Checkbox.Group value={[...value]} onChange={onChange}>
      <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
        {options.map(({ help, ...option }) => (
          <Checkbox key={option.value} {...option} label={option.value} description={help} />
        ))}
        {unknown.map((name) => (
          <Checkbox key={name} value={name} label={name} error={UNKNOWN} />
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
  value: readonly (Size | Scalar | Unread)[];
  parse: (text: string) => T[];
  onChange: (value: T[] | [Unread]) => void;
}

export function Numbers<T>({ label, help, otherwise, value, parse, onChange }: NumbersProps<T>) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const unread = value.find(isUnread);
  useEffect(() => input.current?.setCustomValidity(unread?.problem ?? ""), [unread]);
  const read = (text: string): T[] | [Unread] => {
    try {
      return parse(text);
    } catch (problem) {
      return [{ unread: text, field: label, problem: (problem as Error).message }];
    }
  };
  return (
    <TextInput
      ref={input}
      label={label}
      description={help}
      inputWrapperOrder={HELP_BELOW}
      placeholder={otherwise}
      value={typed ?? unread?.unread ?? formatSizes(value as Size[])}
      error={unread?.problem}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onChange(read(currentTarget.value));
      }}
      onBlur={() => setTyped(undefined)}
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
