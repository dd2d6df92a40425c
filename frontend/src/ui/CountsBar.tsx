import { Progress } from "@mantine/core";
import { fixed } from "@/analysis/format";

interface Counts {
  total: number;
  done: number;
  failed: number;
  running: number;
  cancelled: number;
}

const PARTS = [
  ["done", "teal.7"],
  ["failed", "red.7"],
  ["cancelled", "gray.6"],
  ["running", "brand.5"],
] as const;

export function countsText({ total, done, failed, cancelled }: Counts): string {
  const parts = [`${fixed(done, 0)} of ${fixed(total, 0)} done`];
  if (failed) parts.push(`${fixed(failed, 0)} failed`);
  if (cancelled) parts.push(`${fixed(cancelled, 0)} cancelled`);
  return parts.join(", ");
}

export function CountsBar({ counts, label }: { counts: Counts; label: string }) {
  return (
    <Progress.Root
      role="progressbar"
      aria-label={label}
      aria-valuemax={counts.total}
      aria-valuenow={counts.done}
      aria-valuetext={countsText(counts)}
      transitionDuration={300}
    >
      {PARTS.map(([part, color]) => (
        <Progress.Section
          key={part}
          withAria={false}
          value={(100 * counts[part]) / (counts.total || 1)}
          color={color}
          striped={part === "running"}
        />
      ))}
    </Progress.Root>
  );
}
