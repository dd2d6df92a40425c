import { SimpleGrid } from "@mantine/core";
import { axesOf } from "@/api/catalog";
import { useLayoutSupport } from "@/api/layout";
import type { Sweep } from "@/api/types";
import { Ticks } from "@/ui/fields/fields";
import { TechnologyAdvice } from "@/ui/TechnologyAdvice";
import { AxisFields, MoreAxes } from "./AxisFields";
import { MemoryEnergyField } from "./MemoryEnergyField";
import { Part, type PartProps } from "./Part";

export function TechnologyPart(props: PartProps) {
  const { catalog, sweep, edit } = props;
  const chosen = sweep.technology ?? [catalog.default_technology];
  const measure = sweep.measure ?? ["cycles", "area", "energy"];
  const layout = measure.includes("layout");
  const energy = layout || measure.includes("energy");
  const noLayout = useLayoutSupport().data?.problem;
  const layoutAxes = axesOf(catalog, "layout");
  const noLayoutAxes = Object.fromEntries(layoutAxes.map(({ key }) => [key, undefined]));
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
        <MoreAxes
          part="technology"
          own={{ axis: catalog.axes.memory_energy, widget: <MemoryEnergyField {...props} /> }}
          {...props}
        />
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
              ...(kinds.includes("layout") ? {} : noLayoutAxes),
            })
          }
        />
      </Part>
      {layout && (
        <Part title="Layout" help="OpenROAD places and routes each core for its clock.">
          <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
            <AxisFields axes={layoutAxes} {...props} />
          </SimpleGrid>
        </Part>
      )}
    </>
  );
}
