import { TextInput, type TextInputProps } from "@mantine/core";
import { IconSearch } from "@tabler/icons-react";
import { useState } from "react";

interface Props extends Pick<TextInputProps, "size" | "w"> {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** Shows each key at once, though the address that holds `value` follows a moment later. */
export function SearchField({ label, value, onChange, ...style }: Props) {
  const [typed, setTyped] = useState<string>();
  return (
    <TextInput
      {...style}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={15} />}
      value={typed ?? value}
      onBlur={() => setTyped(undefined)}
      onChange={({ currentTarget }) => {
        setTyped(currentTarget.value);
        onChange(currentTarget.value);
      }}
    />
  );
}
