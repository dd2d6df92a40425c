import type { ReactNode } from "react";
import { axesOf } from "@/api/catalog";
import type { Axis } from "@/api/types";
import { AxisField, type AxisValue, isInUse } from "@/ui/fields/AxisField";
import type { DraftSweep } from "./draft";
import { More } from "./More";
import type { PartProps } from "./Part";

export const valueOf = (sweep: DraftSweep, { key }: Axis) =>
  sweep[key as keyof DraftSweep] as AxisValue;

export function AxisFields({ axes, sweep, edit }: PartProps & { axes: Axis[] }) {
  return axes.map((axis) => (
    <AxisField
      key={axis.name}
      axis={axis}
      value={valueOf(sweep, axis)}
      onChange={(value) => edit({ [axis.key]: value })}
    />
  ));
}

interface Props extends PartProps {
  part: Axis["part"];
  /** An axis with a widget of its own that is folded away too, and that widget. */
  own?: { axis: Axis | undefined; widget: ReactNode };
}

/** The axes of a part that few studies need, folded away under their titles. */
export function MoreAxes({ part, own, ...props }: Props) {
  const axes = axesOf(props.catalog, part);
  const folded = own?.axis ? [...axes, own.axis] : axes;
  if (folded.length === 0) return null;
  return (
    <More
      label={folded.map(({ title }) => title).join(", ")}
      inUse={folded.some((axis) => isInUse(axis, valueOf(props.sweep, axis)))}
    >
      <AxisFields axes={axes} {...props} />
      {own?.widget}
    </More>
  );
}
