/** The parts of ECharts that the dashboard draws with. */
import { BarChart, CustomChart, LineChart, ParallelChart, ScatterChart } from "echarts/charts";
import {
  AriaComponent,
  BrushComponent,
  GridComponent,
  LegendComponent,
  MarkLineComponent,
  TooltipComponent,
} from "echarts/components";
import { use } from "echarts/core";
import { LabelLayout } from "echarts/features";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";

const register = use;
register([
  BarChart,
  CustomChart,
  LineChart,
  ParallelChart,
  ScatterChart,
  CanvasRenderer,
  SVGRenderer,
]);
register([AriaComponent, BrushComponent, GridComponent, LegendComponent, MarkLineComponent]);
register([TooltipComponent, LabelLayout]);

export { type EChartsType, format, init, zrUtil } from "echarts/core";
