import type { Figure } from "@/analysis/figure";
import { drawBars } from "./bars";
import type { Canvas, Drawing } from "./frame";
import { drawParallel } from "./parallel";
import { drawPlane } from "./plane";

export function draw(figure: Figure, canvas: Canvas): Drawing {
  if (figure.kind === "bars") return drawBars(figure, canvas);
  return figure.kind === "parallel" ? drawParallel(figure, canvas) : drawPlane(figure, canvas);
}
