/** What the timing check found: the verdict, the cycles of its inputs, and each dependence. */
import { Code, Stack, Text } from "@mantine/core";
import { count, fixed } from "@/analysis/format";
import type { Schemas } from "@/api/types";
import { Section } from "@/ui/Page";
import { SimpleTable } from "@/ui/SimpleTable";

type Evidence = Schemas["TimingEvidence"];
type Finding = Schemas["Finding"];
type Place = Schemas["SourcePlace"];

const KINDS: Record<Finding["kind"], string> = {
  branch: "Branch",
  jump: "Jump target",
  load: "Load address",
  store: "Store address",
  multiply: "Multiplier operand",
  divide: "Divisor",
  extension: "Extension latency",
};

const VERDICTS: Record<Evidence["verdict"], string> = {
  "dependence-found": "Dependence found",
  "cycles-vary": "The cycles vary",
  "no-dependence-found": "No dependence found",
  "no-verdict": "No verdict",
};

const secretsOf = (secrets: Finding["secrets"]) =>
  secrets.map((name) => (name === "marked" ? "marked memory" : name)).join(" and ");

const position = ({ file, line }: Place) => (file ? `${file}:${line}` : "no source line");

function Where({ finding }: { finding: Finding }) {
  const around = (how: string, places: Place[]) =>
    places.map((place, index) => (
      <Text key={index} size="xs" c="dimmed" title={position(place)}>
        {how} {place.function}, {position(place).split("/").at(-1)}
      </Text>
    ));
  return (
    <div className="wrap-anywhere" style={{ minWidth: 220 }}>
      <b>{finding.function}</b>, {position(finding)}
      {around("inlined into", finding.inlined_into)}
      {around("called from", finding.called_from)}
    </div>
  );
}

function Instruction({ finding }: { finding: Finding }) {
  const others = finding.instructions - 1;
  return (
    <>
      <Code style={{ whiteSpace: "nowrap" }}>{finding.instruction}</Code>
      <Text size="xs" c="dimmed">
        at 0x{finding.address.toString(16)}
        {others > 0 && `, and ${fixed(others, 0)} more`}
      </Text>
    </>
  );
}

const PLACE_COLUMNS = {
  What: ({ kind }: Finding) => KINDS[kind],
  Where: (finding: Finding) => <Where finding={finding} />,
  Instruction: (finding: Finding) => <Instruction finding={finding} />,
};

function summary({ verdict, reason, secrets, inputs, unfinished }: Evidence): string {
  if (verdict === "no-verdict") return `Nothing could have been found, since ${reason}.`;
  return [
    `The check followed the ${secretsOf(secrets)} through ${count(inputs, "input")}.`,
    unfinished > 0 && `The program did not finish on ${unfinished} of them.`,
    verdict === "cycles-vary" && "No instruction could be named as the cause.",
    verdict === "no-dependence-found" && "That holds for the paths that these inputs took.",
  ]
    .filter(Boolean)
    .join(" ");
}

function Cycles({ evidence }: { evidence: Evidence }) {
  const { cycles, refused_cycles: refused, dummy_cycles: dummies } = evidence;
  const quiet = dummies ? ", without dummy instructions" : "";
  const rows = [
    {
      name: `${refused ? "Valid messages" : "Own, random and chosen inputs"}${quiet}`,
      range: cycles,
    },
    { name: `Forged messages${quiet}`, range: refused },
    { name: "The point's own input, over seeds of the dummy instructions", range: dummies },
  ].flatMap(({ name, range }) => (range ? [{ name, ...range }] : []));
  if (rows.length === 0) return null;
  return (
    <SimpleTable
      label="Cycles of the inputs"
      rows={rows}
      right={["Runs", "Fewest cycles", "Most cycles"]}
      columns={{
        Inputs: ({ name }) => name,
        Runs: ({ runs }) => runs,
        "Fewest cycles": ({ min }) => fixed(min, 0),
        "Most cycles": ({ max }) => fixed(max, 0),
      }}
    />
  );
}

export function TimingTab({ evidence }: { evidence: Evidence }) {
  const { findings, findings_left_out: leftOut, tag_verdicts: verdicts } = evidence;
  const addresses = findings.some(({ kind }) => kind === "load" || kind === "store");
  const help = [
    "One row for each source line, and each place where it was inlined.",
    addresses &&
      "This system has no data cache, so an aligned address costs no time here; elsewhere it can.",
    leftOut > 0 && `${fixed(leftOut, 0)} more were not kept.`,
  ];
  return (
    <Stack gap="sm">
      <Section title={VERDICTS[evidence.verdict]} help={summary(evidence)}>
        <Cycles evidence={evidence} />
      </Section>
      {findings.length > 0 && (
        <Section title="What depends on a secret" help={help.filter(Boolean).join(" ")}>
          <SimpleTable
            label="Findings"
            rows={findings}
            right={["Times"]}
            columns={{
              ...PLACE_COLUMNS,
              Times: ({ executions }) => fixed(executions, 0),
              Secret: ({ secrets }) => secretsOf(secrets),
              Evidence: ({ observed }) => (observed ? "Seen to differ" : "Data flow"),
            }}
          />
        </Section>
      )}
      {verdicts.length > 0 && (
        <Section
          title="The tag's verdict"
          help="These depend only on whether the tag was right, which is public."
        >
          <SimpleTable label="The tag's verdict" rows={verdicts} columns={PLACE_COLUMNS} />
        </Section>
      )}
    </Stack>
  );
}
