import { Text } from "@mantine/core";
import { modals } from "@mantine/modals";

/** Ask before something that cannot be undone. */
export function confirmThen(title: string, consequence: string, verb: string, act: () => void) {
  modals.openConfirmModal({
    title,
    children: (
      <Text size="sm" className="wrap-anywhere">
        {consequence}
      </Text>
    ),
    labels: { confirm: verb, cancel: "Keep it" },
    confirmProps: { color: "red" },
    onConfirm: act,
  });
}
