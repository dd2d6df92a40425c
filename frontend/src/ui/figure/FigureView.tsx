import { Box, Text, useComputedColorScheme } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { useEffect, useLayoutEffect, useMemo, useRef } from "react";
import type { Figure } from "@/analysis/figure";
import { draw } from "./draw";
import { type EChartsType, init } from "./echarts";
import { DARK, LIGHT } from "./look";
import { canBrush, type Handlers, listen, pointerOption } from "./pointer";

const NONE: ReadonlySet<number> = new Set();

interface Props extends Handlers {
  figure: Figure;
  selected?: ReadonlySet<number>;
}

export function FigureView({ figure, selected = NONE, ...handlers }: Props) {
  const look = useComputedColorScheme("light") === "dark" ? DARK : LIGHT;
  const { ref: frame, width } = useElementSize<HTMLDivElement>();
  const surface = useRef<HTMLDivElement & { chart?: EChartsType }>(null);
  const latest = useRef({ figure, handlers });
  useLayoutEffect(() => {
    latest.current = { figure, handlers };
  });
  const drawing = useMemo(
    () => (width > 0 ? draw(figure, { look, width, selected }) : undefined),
    [figure, look, width, selected],
  );

  useEffect(() => {
    const element = surface.current;
    if (!element) return;
    // Kept on the element, where browser tests read what is really plotted.
    const chart = (element.chart = init(element, null, { width: 1, height: 1 }));
    listen(chart, () => latest.current);
    return () => chart.dispose();
  }, []);

  useEffect(() => {
    const chart = surface.current?.chart;
    if (!chart || !drawing) return;
    const { figure, handlers } = latest.current;
    const size = { width: Math.floor(width), height: Math.ceil(drawing.height) };
    if (chart.getWidth() !== size.width || chart.getHeight() !== size.height) {
      chart.clear();
      chart.resize(size);
    }
    const describe: Handlers["describe"] = (...mark) => latest.current.handlers.describe?.(...mark);
    const pointer = pointerOption(figure, look, { ...handlers, describe });
    chart.setOption({ ...drawing.option, ...pointer }, { notMerge: true });
    if (canBrush(figure, handlers)) {
      const brushOption = { brushType: "rect", brushMode: "single" };
      chart.dispatchAction({ type: "takeGlobalCursor", key: "brush", brushOption });
    }
  }, [drawing, look, width]);

  return (
    <Box component="figure" m={0} miw={0}>
      <div ref={frame} style={{ overflow: "hidden" }}>
        <div
          ref={surface}
          role="img"
          aria-label={figure.title}
          style={{ height: drawing?.height ?? 320 }}
        />
      </div>
      <figcaption>
        {figure.notes.map((note) => (
          <Text key={note} size="xs" c="dimmed" className="wrap-anywhere">
            {note}
          </Text>
        ))}
      </figcaption>
    </Box>
  );
}
