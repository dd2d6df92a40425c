import { Alert, Button, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconRoute } from "@tabler/icons-react";
import { useState } from "react";
import { count } from "@/analysis/format";
import { axesOf, useCatalog } from "@/api/catalog";
import { api, unwrap } from "@/api/client";
import { useLayoutSupport } from "@/api/layout";
import { useRights } from "@/api/session";
import type { Axis } from "@/api/types";
import { useAction } from "@/api/useAction";
import { AxisField, type AxisValue } from "./fields/AxisField";
import { Form } from "./Form";
import { Loaded } from "./states";

function RouteForm({ ids, axes, onDone }: { ids: number[]; axes: Axis[]; onDone: () => void }) {
  const [values, setValues] = useState<Record<string, AxisValue>>({});
  const route = useAction<{ added: Record<string, number> }, FormData>(
    () => unwrap(api.POST("/api/v1/layouts", { body: { ...values, point_ids: ids } })),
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
  return (
    <Form action={route} verb={`Route ${count(ids.length, "point")}`}>
      <Text size="sm">
        Each point joins its study again, with a layout for its own clock. Points that differ only
        in firmware or workload share one layout.
      </Text>
      {axes.map((axis) => (
        <AxisField
          key={axis.name}
          axis={axis}
          value={values[axis.key]}
          onChange={(value) => setValues({ ...values, [axis.key]: value })}
        />
      ))}
    </Form>
  );
}

function RouteDialog({ ids, onClose }: { ids: number[]; onClose: () => void }) {
  const catalog = useCatalog().data;
  return (
    <Modal opened title="Place and route" onClose={onClose}>
      <Loaded query={useLayoutSupport()} what="the workers' tools">
        {({ problem }) =>
          problem ? (
            <Alert color="yellow">{problem}</Alert>
          ) : (
            catalog && <RouteForm ids={ids} axes={axesOf(catalog, "layout")} onDone={onClose} />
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
