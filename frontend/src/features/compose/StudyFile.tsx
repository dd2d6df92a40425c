import { Button, FileButton } from "@mantine/core";
import { IconDownload, IconUpload } from "@tabler/icons-react";
import { useRef } from "react";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/useAction";
import { download, fileStem } from "@/ui/download";
import { type Draft, toStudy } from "./draft";
import { located } from "./PreviewPanel";

/** Notepad and PowerShell may save as UTF-16, and say so with a byte-order mark. */
async function readText(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

interface Props {
  draft: Draft;
  onLoad: (draft: Draft) => void;
  onProblem: (problem: string | null) => void;
}

export function StudyFile({ draft, onLoad, onProblem }: Props) {
  const forget = useRef<() => void>(null);
  const load = async (file: File | null) => {
    if (!file) return;
    forget.current?.();
    try {
      onLoad(
        await unwrap(api.POST("/api/v1/studies/parse", { body: { text: await readText(file) } })),
      );
    } catch (error) {
      onProblem(`${file.name}: ${located(error as Error)}`);
    }
  };
  const save = useAction(async () => {
    const body = toStudy(draft);
    const { text } = await unwrap(api.POST("/api/v1/studies/format", { body }));
    download(`${fileStem(body.name)}.toml`, text);
  }, []);

  return (
    <>
      <FileButton resetRef={forget} accept=".toml,.json,.txt" onChange={(file) => void load(file)}>
        {(props) => (
          <Button {...props} variant="default" leftSection={<IconUpload size={16} />}>
            Load TOML
          </Button>
        )}
      </FileButton>
      <Button
        variant="default"
        leftSection={<IconDownload size={16} />}
        loading={save.isPending}
        onClick={() => save.mutate()}
      >
        Save TOML
      </Button>
    </>
  );
}
