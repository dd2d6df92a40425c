import { Alert, Button, FileButton, Group, Stack, Text } from "@mantine/core";
import { useRef, useState } from "react";
import { asText, firstDifference, fromHex } from "@/analysis/bytes";
import { count, fixed } from "@/analysis/format";
import { CopyBlock } from "@/ui/CopyBlock";
import { download } from "@/ui/download";
import { Section } from "@/ui/Page";

interface Props {
  hex: string;
  pointId: number;
  /** The lengths of its parts by name, if the operation has several outputs. */
  parts: [string, number][];
}

function Parts({ hex, parts }: Omit<Props, "pointId">) {
  return parts.map(([name, length], index) => {
    const start = parts.slice(0, index).reduce((sum, [, before]) => sum + before, 0);
    return (
      <Stack key={name} gap={2}>
        <Text size="xs" c="dimmed">
          {name}, {count(length, "byte")}
        </Text>
        <CopyBlock
          text={hex.slice(2 * start, 2 * (start + length))}
          label={`${name} in hex`}
          height={60}
        />
      </Stack>
    );
  });
}

export function Output({ hex, pointId, parts }: Props) {
  const bytes = fromHex(hex);
  const text = asText(bytes);
  const forget = useRef<() => void>(null);
  const [verdict, setVerdict] = useState<{ same: boolean; message: string }>();
  const compare = async (file: File | null) => {
    if (!file) return;
    const offset = firstDifference(bytes, new Uint8Array(await file.arrayBuffer()));
    forget.current?.();
    const message =
      offset === undefined
        ? `The output equals ${file.name}.`
        : `It differs from ${file.name} (${count(file.size, "byte")}) from byte ${fixed(offset, 0)} on.`;
    setVerdict({ same: offset === undefined, message });
  };
  return (
    <Section title="Output" help={count(bytes.length, "byte")}>
      <Stack gap="xs">
        {text !== undefined && <CopyBlock text={text} label="Output as text" height={200} />}
        {parts.length > 1 ? (
          <Parts hex={hex} parts={parts} />
        ) : (
          <CopyBlock text={hex} label="Output in hex" height={95} />
        )}
        <Group gap="xs">
          <Button
            size="xs"
            variant="default"
            onClick={() => download(`point-${pointId}-output.bin`, new Blob([bytes]))}
          >
            Save the bytes
          </Button>
          <FileButton
            resetRef={forget}
            inputProps={{ "aria-label": "File to compare with" }}
            onChange={(file) => void compare(file)}
          >
            {(props) => (
              <Button {...props} size="xs" variant="default">
                Compare with a file
              </Button>
            )}
          </FileButton>
        </Group>
        {verdict && <Alert color={verdict.same ? "teal" : "red"}>{verdict.message}</Alert>}
      </Stack>
    </Section>
  );
}
