import { Alert } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import type { Schemas } from "@/api/types";
import { Problem } from "@/ui/states";
import type { Chosen } from "./dropped";

export interface Sending {
  chosen: Chosen[];
  /** Tells one choice of files from the next. */
  chosenAt: number;
  name: string;
  algorithm: string | null;
}

export function bodyOf({ chosen, name, algorithm }: Sending): never {
  const fields = new FormData();
  for (const { path, file } of chosen) fields.append("files", file, path);
  if (name.trim()) fields.set("name", name.trim());
  if (algorithm) fields.set("algorithm", algorithm);
  return fields as never;
}

function words({ name, becomes, shared, replaces }: Schemas["UploadPreview"], accounts: boolean) {
  const [title, detail] = {
    new: [
      `A new upload, ${name}`,
      replaces &&
        `To you, ${name} will mean this, and no longer ${replaces.slice(0, replaces.lastIndexOf("@"))}.`,
    ],
    version: [`A new version of your ${name}`, "If it is other code, give it a name of its own."],
    "latest-again": [`A version of your ${name} that you have`, "It will be the latest."],
  }[becomes];
  const audience = shared ? "You have shared it." : "It is private until you share it.";
  return { title, text: [detail, accounts && audience].filter(Boolean).join(" ") };
}

/** What the chosen files will become, before anything is stored. */
export function UploadOutlook({ sending }: { sending: Sending }) {
  const { accounts } = useRights();
  const [name] = useDebouncedValue(sending.name, 300);
  const preview = useQuery({
    queryKey: ["upload-preview", sending.chosenAt, name, sending.algorithm],
    queryFn: ({ signal }) =>
      unwrap(api.POST("/api/v1/uploads/preview", { body: bodyOf({ ...sending, name }), signal })),
    gcTime: 0,
  });
  if (preview.error) return <Problem title="This cannot be uploaded" error={preview.error} />;
  if (!preview.data || name !== sending.name) return null;
  const { title, text } = words(preview.data, accounts);
  return (
    <Alert
      role="status"
      color={preview.data.replaces ? "yellow" : "gray"}
      title={title}
      className="wrap-anywhere"
    >
      {preview.data.summary}. {text}
    </Alert>
  );
}
