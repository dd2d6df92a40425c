import { Checkbox, SimpleGrid } from "@mantine/core";
import { EFFORTS } from "@/api/layout";
import type { Sweep } from "@/api/types";
import type { PartProps } from "./CorePart";
import { Numbers, Part, Picks } from "./fields";
import { parseNumbers } from "./sizes";

export const NO_LAYOUT_AXES = {
  utilisation: undefined,
  effort: undefined,
  layout_seed: undefined,
  fmax_search: undefined,
};

export function LayoutPart({ sweep, edit }: PartProps) {
  return (
    <Part title="Layout" help="OpenROAD places and routes each core for its clock.">
      <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
        <Numbers
          label="Utilisation (%)"
          help="How full the synthesised cells make the rows."
          otherwise="The technology's own"
          value={sweep.utilisation ?? []}
          parse={parseNumbers}
          onChange={(utilisation) => edit({ utilisation })}
        />
        <Picks
          label="Effort"
          help="How far the wires are routed."
          otherwise="global"
          options={Object.entries(EFFORTS).map(([value, help]) => ({ value, help }))}
          value={sweep.effort ?? []}
          onChange={(chosen) => edit({ effort: chosen as Sweep["effort"] })}
        />
        <Numbers
          label="Layout seed"
          help="Several show the noise of placement."
          otherwise="0"
          value={sweep.layout_seed ?? []}
          parse={parseNumbers}
          onChange={(layout_seed) => edit({ layout_seed })}
        />
      </SimpleGrid>
      <Checkbox
        label="Search for Fmax"
        description="Also tightens the clock until timing fails, in up to ten global routes."
        checked={sweep.fmax_search ?? false}
        onChange={(event) => edit({ fmax_search: event.currentTarget.checked || undefined })}
      />
    </Part>
  );
}
