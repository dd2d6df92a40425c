import { Button, Code, Group } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";

export function CopyBlock({
  text,
  label,
  height = 420,
}: {
  text: string;
  label: string;
  height?: number;
}) {
  const clipboard = useClipboard();
  const verb = clipboard.copied ? "Copied" : "Copy";
  return (
    <Group align="flex-start" wrap="nowrap" gap="xs">
      <Code
        block
        flex={1}
        mah={height}
        tabIndex={0}
        role="region"
        aria-label={label}
        style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere", overflowY: "auto" }}
      >
        {text}
      </Code>
      <Button
        size="xs"
        variant="default"
        leftSection={clipboard.copied ? <IconCheck size={14} /> : <IconCopy size={14} />}
        onClick={() => clipboard.copy(text)}
      >
        {clipboard.error ? "Select the text to copy it" : verb}
      </Button>
    </Group>
  );
}
