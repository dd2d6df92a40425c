import { Alert, Button, FileButton, Group, Stack } from "@mantine/core";
import { useRef, useState } from "react";
import { asText, firstDifference, fromHex } from "@/analysis/bytes";
import { count, fixed } from "@/analysis/format";
import { CopyBlock } from "@/ui/CopyBlock";
import { download } from "@/ui/download";
import { Section } from "@/ui/Page";

export function Output({ hex, pointId }: { hex: string; pointId: number }) {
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
        <CopyBlock text={hex} label="Output in hex" height={95} />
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
