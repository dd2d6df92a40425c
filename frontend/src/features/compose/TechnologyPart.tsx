import { NumberInput } from "@mantine/core";
import { useLayoutSupport } from "@/api/layout";
import type { Sweep } from "@/api/types";
import { TechnologyAdvice } from "@/ui/TechnologyAdvice";
import type { PartProps } from "./CorePart";
import { Numbers, Part, Picks, Switches, Ticks } from "./fields";
import { LayoutPart, NO_LAYOUT_AXES } from "./LayoutPart";
import { MemoryEnergyField } from "./MemoryEnergyField";
import { More } from "./More";
import { parseNumbers } from "./sizes";

const STRATEGIES = [
  { value: "area", help: "The least area that meets the clock" },
  { value: "speed", help: "The shortest critical path" },
];

export function TechnologyPart(props: PartProps) {
  const { catalog, sweep, edit } = props;
  const chosen = sweep.technology ?? [catalog.default_technology];
  const measure = sweep.measure ?? ["cycles", "area", "energy"];
  const layout = measure.includes("layout");
  const energy = layout || measure.includes("energy");
  const noLayout = useLayoutSupport().data?.problem;
  const inUse = Boolean(
    sweep.clock_mhz?.length ||
    sweep.strategy?.includes("speed") ||
    sweep.clock_gating?.includes(true) ||
    sweep.sram_kib?.some((size) => size !== 16) ||
    sweep.memory_energy?.length ||
    (sweep.repeats ?? 1) > 1,
  );
  return (
    <>
      <Part title="Technologies" help="The cells that the cores are mapped to.">
        <Ticks
          options={Object.values(catalog.technologies).map(({ name, help, installed }) => ({
            value: name,
            help: installed ? help : `Not installed. ${help}`,
          }))}
          value={chosen}
          onChange={(technology) => edit({ technology })}
        />
        {chosen.includes(catalog.default_technology) && <TechnologyAdvice />}
        <More label="Clock, synthesis and memory" inUse={inUse}>
          <Numbers
            label="Clock (MHz)"
            help="Constrains synthesis and layout, and sets time and power."
            otherwise="The technology's own"
            value={sweep.clock_mhz ?? []}
            parse={parseNumbers}
            onChange={(clock_mhz) => edit({ clock_mhz })}
          />
          <Picks
            label="Strategy"
            help="What mapping aims for."
            otherwise="area"
            options={STRATEGIES}
            value={sweep.strategy ?? []}
            onChange={(chosen) => edit({ strategy: chosen as Sweep["strategy"] })}
          />
          <Switches
            label="Clock gating"
            help="Stops the clock of idle registers."
            otherwise="off"
            value={sweep.clock_gating ?? []}
            onChange={(clock_gating) => edit({ clock_gating })}
          />
          <NumberInput
            label="Repeated syntheses"
            description="Synthesis noise can match a small extension. With repeats, overheads show their spread."
            inputWrapperOrder={["label", "input", "description"]}
            placeholder="1"
            allowDecimal={false}
            allowNegative={false}
            value={sweep.repeats ?? ""}
            onChange={(repeats) => edit({ repeats: repeats === "" ? undefined : Number(repeats) })}
          />
          <Numbers
            label="SRAM (KiB)"
            help="A larger memory costs more energy per bit."
            otherwise="16"
            value={sweep.sram_kib ?? []}
            parse={parseNumbers}
            onChange={(sram_kib) => edit({ sram_kib })}
          />
          <MemoryEnergyField {...props} />
        </More>
      </Part>
      <Part title="Measure" help="Less is quicker.">
        <Ticks
          options={[
            { value: "cycles", help: "With traffic and memory. Always measured.", disabled: true },
            { value: "area", help: "With Fmax. One synthesis for each core.", disabled: energy },
            {
              value: "energy",
              help: "A gate-level run of each point. Needs area.",
              disabled: layout,
            },
            {
              value: "layout",
              help: noLayout ?? "Place and route with OpenROAD, for the few points worth it.",
              disabled: Boolean(noLayout) && !layout,
            },
          ]}
          value={[...new Set(["cycles", ...(energy ? ["area", "energy"] : []), ...measure])]}
          onChange={(kinds) =>
            edit({
              measure: kinds as Sweep["measure"],
              ...(!kinds.includes("layout") && NO_LAYOUT_AXES),
            })
          }
        />
      </Part>
      {layout && <LayoutPart {...props} />}
    </>
  );
}
