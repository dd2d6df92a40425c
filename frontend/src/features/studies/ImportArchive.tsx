import { Button, FileButton } from "@mantine/core";
import { IconArchive } from "@tabler/icons-react";
import { useRef } from "react";
import { useNavigate } from "react-router";
import { api, unwrap } from "@/api/client";
import { useAction } from "@/api/useAction";

export function ImportArchive() {
  const navigate = useNavigate();
  const forget = useRef<() => void>(null);
  const upload = useAction(
    (file: File) => {
      const body = new FormData();
      body.append("file", file);
      forget.current?.();
      return unwrap(api.POST("/api/v1/studies/import", { body: body as never }));
    },
    [],
    { then: ({ id }) => navigate(`/studies/${id}/differences`) },
  );
  return (
    <FileButton resetRef={forget} accept=".zip" onChange={(file) => file && upload.mutate(file)}>
      {(props) => (
        <Button
          {...props}
          variant="default"
          leftSection={<IconArchive size={16} />}
          loading={upload.isPending}
        >
          Import an archive
        </Button>
      )}
    </FileButton>
  );
}
