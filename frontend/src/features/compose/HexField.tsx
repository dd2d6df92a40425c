import { ActionIcon, FileButton, TextInput } from "@mantine/core";
import { IconFileUpload } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { toHex } from "@/analysis/bytes";
import { formatBytes } from "@/analysis/format";

const LARGEST_FILE = 256 * 1024;

interface Props {
  label: string;
  otherwise: string;
  value: string;
  onChange: (hex: string) => void;
}

/** Bytes, typed as hex or taken from a file as they are. */
export function HexField({ label, otherwise, value, onChange }: Props) {
  const forget = useRef<() => void>(null);
  const [error, setError] = useState<string>();
  const read = async (file: File | null) => {
    if (!file) return;
    const refused = file.size === 0 || file.size > LARGEST_FILE;
    setError(
      refused
        ? `${file.name} was not taken: a file holds from 1 byte to ${formatBytes(LARGEST_FILE)}.`
        : undefined,
    );
    if (!refused) onChange(toHex(new Uint8Array(await file.arrayBuffer())));
    forget.current?.();
  };
  const fromFile = (
    <FileButton
      resetRef={forget}
      inputProps={{ "aria-label": `${label} file` }}
      onChange={(file) => void read(file)}
    >
      {(props) => (
        <ActionIcon
          {...props}
          variant="subtle"
          title="Read a file's bytes"
          aria-label={`Read ${label} from a file`}
        >
          <IconFileUpload size={16} />
        </ActionIcon>
      )}
    </FileButton>
  );
  return (
    <TextInput
      label={`${label}, in hex`}
      placeholder={otherwise}
      value={value}
      error={error}
      rightSection={fromFile}
      onChange={(event) => {
        setError(undefined);
        onChange(event.currentTarget.value);
      }}
    />
  );
}
