import { Button } from "@mantine/core";
import { useAction } from "@/api/useAction";

interface Props {
  /** What it becomes. */
  shared: boolean;
  change: (shared: boolean) => Promise<unknown>;
  stale: string[];
  label?: string;
}

/** For a technology or an upload, which takes the studies that used it along when it turns private. */
export function ShareButton({ shared, change, stale, label }: Props) {
  const action = useAction(() => change(shared), stale);
  return (
    <Button size="xs" variant="default" loading={action.isPending} onClick={() => action.mutate()}>
      {label ?? (shared ? "Share with the lab" : "Make private, with its studies")}
    </Button>
  );
}
