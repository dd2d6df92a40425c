/** What only the results of a point's steps hold. */
import type { PointDetail } from "@/api/types";

interface Timing {
  critical_path: { pin: string; cell: string | null; block: string | null; arrival_ns: number }[];
}

interface Energy {
  trace: { bin_cycles: number; power_mw: number[]; glitch_mw?: number[] };
}

export interface Trial {
  clock_mhz: number;
  cause: string | null;
  fmax_mhz: number | null;
  area_um2: number | null;
}

interface Results {
  timing: Timing;
  energy: Energy;
  signoff: { timing: Timing };
  "routed-energy": Energy;
  fmax_search: { trials: Trial[] };
}

export const stepOf = (point: PointDetail, role: string) =>
  point.steps.find((step) => step.role === role);

/** Nothing of a point shows until its output has been checked. */
export function resultOf<Role extends keyof Results>(point: PointDetail, role: Role) {
  const result = point.verification && stepOf(point, role)?.result;
  return (result ?? undefined) as Results[Role] | undefined;
}
