import { Ticks } from "@/ui/fields/fields";
import { TechnologyAdvice } from "@/ui/TechnologyAdvice";
import { MoreAxes } from "./AxisFields";
import { MemoryEnergyField } from "./MemoryEnergyField";
import { Part, type PartProps } from "./Part";

export function TechnologyPart(props: PartProps) {
  const { catalog, sweep, edit } = props;
  const chosen = sweep.technology ?? [catalog.default_technology];
  return (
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
  );
}
