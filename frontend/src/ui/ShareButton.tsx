import { Button } from "@mantine/core";

interface Props {
  shared: boolean;
  toggle: { isPending: boolean; mutate: () => void };
}

/** For a technology or an upload, which takes the studies that used it along when it turns private. */
export function ShareButton({ shared, toggle }: Props) {
  return (
    <Button size="xs" variant="default" loading={toggle.isPending} onClick={() => toggle.mutate()}>
      {shared ? "Make private, with its studies" : "Share with the lab"}
    </Button>
  );
}
