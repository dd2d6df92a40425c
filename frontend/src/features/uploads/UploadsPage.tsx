import { Accordion, Alert, Grid, Stack, Text } from "@mantine/core";
import { IconCode } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { count } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { useRights } from "@/api/session";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { Templates } from "./Templates";
import { UploadCard } from "./UploadCard";
import { UploadForm } from "./UploadForm";

export function UploadsPage() {
  const { canSubmit } = useRights();
  const uploads = useQuery({
    queryKey: ["uploads"],
    queryFn: () => unwrap(api.GET("/api/v1/uploads")),
  });
  return (
    <Page
      narrow
      title="Your own"
      lead="Firmware and extensions of your own, measured by the same rules as the built-in ones."
      actions={<Templates />}
    >
      <Loaded query={uploads} what="the uploads">
        {({ items, proposed, off }) => (
          <Grid gutter="sm">
            {canSubmit && (
              <Grid.Col span={{ base: 12, md: 4 }}>
                {off ? <Alert color="yellow">{off}</Alert> : <UploadForm />}
              </Grid.Col>
            )}
            <Grid.Col span={{ base: 12, md: canSubmit ? 8 : 12 }}>
              <Stack gap="sm">
                {items.map((upload) => (
                  <UploadCard key={upload.full_name} upload={upload} />
                ))}
                {items.length === 0 && (
                  <Empty icon={IconCode} title="Nothing is uploaded yet">
                    A template is a working folder to start from.
                  </Empty>
                )}
                {proposed.length > 0 && (
                  <Accordion variant="contained">
                    <Accordion.Item value="proposed">
                      <Accordion.Control>
                        {count(proposed.length, "suggested extension")}, not kept
                      </Accordion.Control>
                      <Accordion.Panel>
                        <Stack gap="sm">
                          <Text size="sm" c="dimmed">
                            Each goes with the last study that uses it. To share such a study, share
                            its extensions first.
                          </Text>
                          {proposed.map((upload) => (
                            <UploadCard key={upload.full_name} upload={upload} />
                          ))}
                        </Stack>
                      </Accordion.Panel>
                    </Accordion.Item>
                  </Accordion>
                )}
              </Stack>
            </Grid.Col>
          </Grid>
        )}
      </Loaded>
    </Page>
  );
}
