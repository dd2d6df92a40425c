/** Short names for the generated types. */
import type { components } from "./schema.gen";

export type Schemas = components["schemas"];

export type Axis = Schemas["AxisForm"];
export type Catalog = Schemas["Catalog"];
export type Flag = Schemas["Flag"];
export type LeftOut = Schemas["LeftOut"];
export type Metric = Schemas["Metric"];
export type Parameter = Schemas["Parameter"];
export type PointDetail = Schemas["PointDetail"];
export type PointRow = Schemas["PointRow"];
export type PointStep = Schemas["PointStep"];
export type Preview = Schemas["Preview"];
export type Ratio = Schemas["Ratio"];
export type Scalar = Parameter["default"];
export type Span = Schemas["Span"];
export type Step = Schemas["StepView"];
export type StudyDetail = Schemas["StudyDetail"];
export type StudyInput = Schemas["StudyInput"];
export type StudySummary = Schemas["StudySummary"];
export type Sweep = Schemas["Sweep"];
export type User = Schemas["User"];
export type WorkloadRequest = Schemas["WorkloadRequest"];
