import {
  Alert,
  Button,
  Checkbox,
  Modal,
  NumberInput,
  Radio,
  SimpleGrid,
  Stack,
  Text,
} from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconRoute } from "@tabler/icons-react";
import { count } from "@/analysis/format";
import { api, unwrap } from "@/api/client";
import { EFFORTS, useLayoutSupport } from "@/api/layout";
import { useRights } from "@/api/session";
import { useAction } from "@/api/useAction";
import { Form, number, text } from "@/ui/Form";
import { Loaded } from "@/ui/states";

function RouteForm({ ids, onDone }: { ids: number[]; onDone: () => void }) {
  const route = useAction(
    (fields: FormData) => {
      const utilisation = number(fields, "utilisation");
      const body = {
        point_ids: ids,
        utilisation: utilisation === null ? null : [utilisation],
        effort: [text(fields, "effort") as keyof typeof EFFORTS],
        layout_seed: [number(fields, "layout_seed") ?? 0],
        fmax_search: fields.has("fmax_search"),
      };
      return unwrap(api.POST("/api/v1/layouts", { body }));
    },
    ["study", "studies"],
    {
      inline: true,
      then({ added }) {
        const total = Object.values(added).reduce((sum, each) => sum + each, 0);
        notifications.show({
          message: total
            ? `Added ${count(total, "point")} to place and route.`
            : "These layouts are in the study already.",
        });
        onDone();
      },
    },
  );
  const below: ("label" | "input" | "description")[] = ["label", "input", "description"];
  return (
    <Form action={route} verb={`Route ${count(ids.length, "point")}`}>
      <Text size="sm">
        Each point joins its study again, with a layout for its own clock. Points that differ only
        in firmware or workload share one layout.
      </Text>
      <Radio.Group name="effort" label="Effort" defaultValue="global">
        <Stack gap="xs" mt={4}>
          {Object.entries(EFFORTS).map(([value, help]) => (
            <Radio key={value} value={value} label={value} description={help} />
          ))}
        </Stack>
      </Radio.Group>
      <SimpleGrid cols={2}>
        <NumberInput
          name="utilisation"
          label="Utilisation (%)"
          description="How full the cells make the rows."
          placeholder="The technology's own"
          inputWrapperOrder={below}
          allowNegative={false}
        />
        <NumberInput
          name="layout_seed"
          label="Layout seed"
          description="Another seed gives another layout."
          placeholder="0"
          inputWrapperOrder={below}
          allowNegative={false}
          allowDecimal={false}
        />
      </SimpleGrid>
      <Checkbox
        name="fmax_search"
        label="Search for Fmax"
        description="Also tightens the clock until timing fails, in up to ten global routes."
      />
    </Form>
  );
}

function RouteDialog({ ids, onClose }: { ids: number[]; onClose: () => void }) {
  return (
    <Modal opened title="Place and route" onClose={onClose}>
      <Loaded query={useLayoutSupport()} what="the workers' tools">
        {({ problem }) =>
          problem ? (
            <Alert color="yellow">{problem}</Alert>
          ) : (
            <RouteForm ids={ids} onDone={onClose} />
          )
        }
      </Loaded>
    </Modal>
  );
}

interface Props {
  ids: number[];
  label: string;
  /** Among the links of the selection, rather than the buttons of a card. */
  compact?: boolean;
}

export function RouteButton({ ids, label, compact }: Props) {
  const [open, dialog] = useDisclosure();
  if (!useRights().canSubmit || ids.length === 0) return null;
  return (
    <>
      <Button
        size={compact ? "compact-xs" : "xs"}
        variant={compact ? "light" : "default"}
        leftSection={!compact && <IconRoute size={15} />}
        onClick={dialog.open}
      >
        {label}
      </Button>
      {open && <RouteDialog ids={ids} onClose={dialog.close} />}
    </>
  );
}
