import { Anchor, Box, Code, Divider, Grid, ScrollArea, Stack, Text } from "@mantine/core";
import { useState } from "react";
import { fixed } from "@/analysis/format";
import type { SuggestedInstruction } from "@/api/suggestions";
import { SimpleTable } from "@/ui/SimpleTable";
import { FormulaGraph } from "./FormulaGraph";

const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

export function InstructionView({ instruction }: { instruction: SuggestedInstruction }) {
  const { mnemonic, format, variants, lines } = instruction;
  const [drawn, setDrawn] = useState(0);
  const numbered = variants.map((variant, number) => ({ ...variant, number }));
  const shown = variants[drawn];
  return (
    <Box component="section" aria-label={mnemonic}>
      <Divider mb="sm" />
      <Text ff="monospace" size="sm" mb={4}>
        <b>{mnemonic}</b> {format}
      </Text>
      <Grid gutter="md">
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack gap="xs">
            <ScrollArea.Autosize mah={260} type="auto" offsetScrollbars="present">
              <SimpleTable<(typeof numbered)[number]>
                label={`Formulas of ${mnemonic}`}
                rows={numbered}
                right={["Runs"]}
                columns={{
                  ...(variants.length > 1 && { Variant: ({ number }) => number }),
                  "rd =": ({ formula, number }) => (
                    <Anchor
                      component="button"
                      ff="monospace"
                      size="xs"
                      ta="left"
                      c={number === drawn ? undefined : "inherit"}
                      aria-pressed={number === drawn}
                      onClick={() => setDrawn(number)}
                    >
                      {formula}
                    </Anchor>
                  ),
                  Runs: ({ runs }) => fixed(runs, 0),
                }}
              />
            </ScrollArea.Autosize>
            {lines.length > 0 && (
              <SimpleTable
                label={`Lines that ${mnemonic} serves`}
                rows={lines}
                right={["Of its gain"]}
                columns={{
                  Serves: ({ file, line, function: name }) => (
                    <span title={`${file}, in ${name}`}>{`${fileName(file)}:${line}`}</span>
                  ),
                  Source: ({ text }) => text && <Code className="wrap-anywhere">{text}</Code>,
                  "Of its gain": ({ share }) => `${fixed(100 * share, 0)}%`,
                }}
              />
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          {shown && <FormulaGraph boxes={shown.graph} label={`Graph of ${shown.formula}`} />}
        </Grid.Col>
      </Grid>
    </Box>
  );
}
