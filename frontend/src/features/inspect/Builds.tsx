import { Text } from "@mantine/core";
import { formatNumber } from "@/analysis/format";
import type { Schemas } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";

const figure = (value: number | null) => (value === null ? "–" : formatNumber(value));

/** The builds that a point's firmware was chosen from. */
export function Builds({ build: { options, goal, trials } }: { build: Schemas["Build"] }) {
  const words = trials.map((trial) => trial.options.split(" "));
  const common = (words[0] ?? []).filter((word) => words.every((each) => each.includes(word)));
  const own = (trial: Schemas["BuildTrial"]) =>
    trial.options
      .split(" ")
      .filter((word) => !common.includes(word))
      .join(" ");
  const alike = common.length > 0 ? ` All also have ${common.join(" ")}.` : "";
  const outcome = (trial: Schemas["BuildTrial"]) => {
    if (trial.options === options) return <b>kept</b>;
    return (
      <Text size="xs" c={trial.error ? "red" : "dimmed"} className="wrap-anywhere">
        {trial.error?.split("\n")[0] ?? "passed"}
      </Text>
    );
  };
  return (
    <Section
      title="Builds"
      help={`Each ran this call and was checked. Every figure of the point is of the ${goal} that passed.${alike}`}
    >
      <SimpleTable
        label="Builds"
        rows={trials}
        right={["Cycles", "Memory (B)"]}
        columns={{
          Options: (trial) => <code>{own(trial)}</code>,
          Cycles: ({ cycles }) => figure(cycles),
          "Memory (B)": ({ memory_bytes }) => figure(memory_bytes),
          Outcome: outcome,
        }}
      />
    </Section>
  );
}
