import { SimpleGrid } from "@mantine/core";
import { distinct } from "@/analysis/groups";
import { axesOf } from "@/api/catalog";
import { useLayoutSupport } from "@/api/layout";
import type { Sweep } from "@/api/types";
import { isInUse } from "@/ui/fields/AxisField";
import { Ticks } from "@/ui/fields/fields";
import { AxisFields, valueOf } from "./AxisFields";
import { operationsOf } from "./operations";
import { Part, type PartProps } from "./Part";

/** Why energy is ticked for only some points, or for none, although the sweep does not leave it out. */
function energyGaps({ catalog, sweep }: PartProps) {
  const onRequest = sweep.measure
    ? []
    : sweep.algorithm.flatMap((name) =>
        operationsOf(catalog, name, sweep.operation)
          .filter((operation) => operation.energy_on_request)
          .map((operation) => (operation.seeds > 1 ? `${name}'s signing` : name)),
      );
  const all = sweep.algorithm.flatMap((name) => operationsOf(catalog, name, sweep.operation));
  const without = (sweep.technology ?? [catalog.default_technology]).filter(
    (name) => catalog.technologies[name]?.no_energy,
  );
  const notes = [];
  if (onRequest.length) notes.push(`Of ${distinct(onRequest).join(" and ")}, only if you tick it.`);
  if (without.length) notes.push(`None on ${without.join(" or ")}.`);
  return { onRequest: onRequest.length, all: all.length, notes };
}

export function MeasurePart(props: PartProps) {
  const { catalog, sweep, edit } = props;
  const gaps = energyGaps(props);
  const measure = sweep.measure ?? ["cycles", "area", ...(gaps.onRequest ? [] : ["energy"])];
  const layout = measure.includes("layout");
  const energy = layout || measure.includes("energy");
  const someEnergy = gaps.onRequest > 0 && gaps.onRequest < gaps.all;
  const noLayout = useLayoutSupport().data?.problem;
  const layoutAxes = axesOf(catalog, "layout");
  const noLayoutAxes = Object.fromEntries(layoutAxes.map(({ key }) => [key, undefined]));
  return (
    <>
      <Part title="Measure" help="Less is quicker.">
        <Ticks
          options={[
            { value: "cycles", help: "With traffic and memory. Always measured.", disabled: true },
            {
              value: "area",
              help: "With Fmax. One synthesis for each core.",
              disabled: energy || someEnergy,
            },
            {
              value: "energy",
              help: ["A gate-level run of each point. Needs area.", ...gaps.notes].join(" "),
              disabled: layout,
              indeterminate: someEnergy,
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
      {(layout || layoutAxes.some((axis) => isInUse(axis, valueOf(sweep, axis)))) && (
        <Part title="Layout" help="OpenROAD places and routes each core for its clock.">
          <SimpleGrid cols={{ base: 1, md: 3 }} verticalSpacing="xs">
            <AxisFields axes={layoutAxes} {...props} />
          </SimpleGrid>
        </Part>
      )}
    </>
  );
}
