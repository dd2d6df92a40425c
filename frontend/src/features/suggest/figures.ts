/** A standing's figures as text. One that is not measured is null. */
import { fixed, signed } from "@/analysis/format";
import type { Standing } from "@/api/suggestions";

const shown = (value: number | null, text: (value: number) => string) =>
  value === null ? null : text(value);

export const AREA_RANGE = "Its range, by noise";

export const FIGURES: Record<string, (standing: Standing) => string | null> = {
  Cycles: ({ cycles }) => shown(cycles, (value) => fixed(value, 0)),
  "Speed-up": ({ speed_up }) => shown(speed_up, (value) => `${fixed(value, 2)}×`),
  "Area added (kGE)": ({ area_added_kge }) => shown(area_added_kge, (value) => signed(value, 2)),
  [AREA_RANGE]: ({ area_added_range: range }) =>
    range && range.map((end) => signed(end, 2)).join(" to "),
  "Energy saved": ({ energy_saved }) => shown(energy_saved, (value) => `${fixed(100 * value, 1)}%`),
  "Fmax (MHz)": ({ fmax_mhz }) => shown(fmax_mhz, (value) => fixed(value, 1)),
  "Speed-up at Fmax": ({ speed_up_at_fmax }) =>
    shown(speed_up_at_fmax, (value) => `${fixed(value, 2)}×`),
};
