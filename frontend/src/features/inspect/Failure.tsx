import { Card } from "@mantine/core";
import { SimpleTable } from "@/ui/SimpleTable";
import { Problem } from "@/ui/states";

const LOCATED = /(\S+\.\w+):(\d+)(?::\d+)?: (.*)$/gm;

/** Why a point failed. What a compiler or linter says of a line of source is listed by place. */
export function Failure({ error }: { error: string }) {
  const places = [...error.matchAll(LOCATED)].map(([, file, line, message]) => ({
    file,
    line,
    message,
  }));
  return (
    <>
      <Problem
        title="This point failed"
        error={error.replace(LOCATED, "").trim() || "Its source has errors."}
      />
      {places.length > 0 && (
        <Card py="xs">
          <SimpleTable
            label="Errors in the source"
            rows={places}
            right={["Line"]}
            columns={{
              File: ({ file }) => file,
              Line: ({ line }) => line,
              Message: ({ message }) => <code className="wrap-anywhere">{message}</code>,
            }}
          />
        </Card>
      )}
    </>
  );
}
