import { NumberInput, type NumberInputProps } from "@mantine/core";
import { useState } from "react";

interface Props extends Omit<NumberInputProps, "value" | "onChange"> {
  value: number | null | undefined;
  /** With null for an empty field. */
  onChange: (value: number | null) => void;
}

/** Holds what is being typed, such as "0.", which a draft cannot. */
export function Amount({ value, onChange, ...rest }: Props) {
  const [typed, setTyped] = useState<string | number>();
  return (
    <NumberInput
      hideControls
      allowedDecimalSeparators={["."]}
      {...rest}
      value={typed ?? value ?? ""}
      onChange={(text) => {
        setTyped(text);
        onChange(text === "" || !Number.isFinite(Number(text)) ? null : Number(text));
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}
