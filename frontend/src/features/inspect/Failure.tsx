import { Card } from "@mantine/core";
import { SimpleTable } from "@/ui/SimpleTable";
import { Problem } from "@/ui/states";
import { errorPlaces } from "./errorPlaces";

/** Why a point failed. What a compiler or linter says of a line of source is listed by place. */
export function Failure({ error }: { error: string }) {
  const { places, rest } = errorPlaces(error);
  return (
    <>
      <Problem title="This point failed" error={rest || "Its source has errors."} />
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
