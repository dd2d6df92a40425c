import { Button, FileButton } from "@mantine/core";
import { IconDownload, IconUpload } from "@tabler/icons-react";
import { useRef } from "react";
import { api, unwrap } from "@/api/client";
import { parseStudyFile } from "@/api/studies";
import type { Catalog } from "@/api/types";
import { useAction } from "@/api/useAction";
import { download, fileStem } from "@/ui/download";
import { type Draft, draftOf, nameOf, toStudy, whatIsMissing } from "./draft";
import { located } from "./PreviewPanel";

interface Props {
  draft: Draft;
  catalog: Catalog;
  onLoad: (file: string, draft: Draft) => void;
  onProblem: (problem: string | null) => void;
}

export function StudyFile({ draft, catalog, onLoad, onProblem }: Props) {
  const forget = useRef<() => void>(null);
  const load = async (file: File | null) => {
    if (!file) return;
    forget.current?.();
    try {
      onLoad(file.name, draftOf(await parseStudyFile(file)));
    } catch (error) {
      onProblem(`${file.name}: ${located(error as Error, catalog)}`);
    }
  };
  const save = useAction(async () => {
    const missing = whatIsMissing(draft);
    if (missing) throw new Error(`Nothing was saved. ${missing}`);
    const { text } = await unwrap(
      api.POST("/api/v1/studies/format", { body: toStudy(draft) }),
    ).catch((error: Error) =>
      Promise.reject(new Error(`Nothing was saved. ${located(error, catalog)}`)),
    );
    download(`${fileStem(nameOf(draft))}.toml`, text);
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
