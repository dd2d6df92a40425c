import type { CustomSeriesOption } from "echarts";
import { type BarFigure, valueLabel } from "@/analysis/figure";
import type { Look } from "./look";

export const BAR_SPACING = { barMaxWidth: 72, barGap: "8%", barCategoryGap: "22%" };

/** The spread of each bar that has one, with the bar's label beyond its far end. */
export function whiskers(figure: BarFigure, upright: boolean, look: Look): CustomSeriesOption[] {
  const spreads = figure.series.flatMap(({ marks }, lane) =>
    marks.flatMap((mark) => (mark.spread ? [{ mark, lane, ends: mark.spread }] : [])),
  );
  if (spreads.length === 0) return [];

  const renderItem: CustomSeriesOption["renderItem"] = ({ dataIndex }, api) => {
    const spread = spreads[dataIndex];
    if (!spread) return null;
    const { mark, lane, ends } = spread;
    const lanes = api.barLayout({ ...BAR_SPACING, count: figure.series.length });
    const offset = lanes?.[lane]?.offsetCenter ?? 0;
    const place = (value: number, aside = 0) => {
      const [x = 0, y = 0] = api.coord(upright ? [mark.x, value] : [value, mark.x]);
      return upright ? [x + offset + aside, y] : [x, y + offset + aside];
    };
    const [low, high] = ends;
    const points = [low, high].flatMap((end) => [
      place(end),
      place(end, -4),
      place(end, 4),
      place(end),
    ]);
    const outwards = mark.y < 0 ? -1 : 1;
    const [x = 0, y = 0] = place(mark.y < 0 ? low : high);
    const text = { text: valueLabel(figure, mark), fill: look.text, fontFamily: look.font };
    const anchor = upright
      ? ({ x, y: y - 10 * outwards, align: "center" } as const)
      : ({ x: x + 5 * outwards, y, align: mark.y < 0 ? "right" : "left" } as const);
    return {
      type: "group",
      children: [
        { type: "polyline", shape: { points }, style: { stroke: look.text, fill: "none" } },
        {
          type: "text",
          style: { ...text, ...anchor, fontSize: look.fontSize - 1, verticalAlign: "middle" },
        },
      ],
    };
  };
  return [
    {
      type: "custom",
      id: "spread",
      silent: true,
      z: 10,
      encode: upright ? { x: 0, y: [1, 2] } : { y: 0, x: [1, 2] },
      data: spreads.map(({ mark, ends }) => [mark.x, ...ends]),
      renderItem,
    },
  ];
}
