import { Alert, Anchor, Badge, Card, Select, SimpleGrid, Stack, Tabs, Text } from "@mantine/core";
import { IconFlag, IconHourglass } from "@tabler/icons-react";
import { useMemo, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { metricColumn } from "@/analysis/columns";
import { fixed } from "@/analysis/format";
import { inputsOf, labelOf } from "@/analysis/inputs";
import { telling } from "@/analysis/labels";
import { toPoint, whyMissing } from "@/analysis/point";
import { useCatalog } from "@/api/catalog";
import { usePoint } from "@/api/points";
import { useStudy } from "@/api/studies";
import type { Catalog, PointDetail } from "@/api/types";
import { Flags, SEVERITY_COLOURS, StatusBadge } from "@/ui/badges";
import { resultsAddress } from "@/ui/lastView";
import { LogDrawer } from "@/ui/LogDrawer";
import { Page } from "@/ui/Page";
import { Empty, Loaded } from "@/ui/states";
import { usePoints } from "@/ui/usePoints";
import { useUrl } from "@/ui/useUrl";
import { Value } from "@/ui/Value";
import { CallTree } from "./CallTree";
import { settingOf, titleOf } from "./facts";
import { Failure } from "./Failure";
import { Files } from "./Files";
import { LayoutTab } from "./LayoutTab";
import { Overview } from "./Overview";
import { CriticalPath, PowerTrace } from "./physical";
import { Shares } from "./Shares";
import { SuggestButton } from "./SuggestButton";
import { TimingTab } from "./TimingTab";

interface Props {
  point: PointDetail;
  catalog: Catalog;
}

const TABS = {
  overview: "Overview",
  profile: "Profile",
  timing: "Timing check",
  area: "Area and timing",
  energy: "Energy",
  layout: "Layout",
  files: "Logs and files",
};

/** The metric that a tab depends on, and the breakdowns that it shows. */
const PANELS: Record<string, [string, RegExp]> = {
  profile: ["cycles", /^(cycles|instructions|memory_bytes|duty_cycle)/],
  area: ["area_kge", /^(area_kge|cache_ram|luts)/],
  energy: ["energy_core_nj", /^(energy|power|average_power|idle_power)/],
};

const OF_A_DEVICE: Record<string, string> = {
  cycles: "duty_cycle",
  energy_core_nj: "idle_power_uw",
};

function Breakdowns({ tab, point, catalog }: Props & { tab: string }) {
  const [metric, pattern] = PANELS[tab] ?? ["cycles", /$^/];
  const names = Object.keys(point.breakdowns).filter((name) => pattern.test(name));
  if (names.length === 0) {
    return (
      <Empty icon={IconHourglass} title="Nothing to show">
        Reason:{" "}
        {whyMissing(
          toPoint(point, catalog.inputs),
          point.device ? (OF_A_DEVICE[metric] ?? metric) : metric,
        )}
        .
      </Empty>
    );
  }
  return (
    <Stack gap="sm">
      {tab === "energy" && <PowerTrace point={point} catalog={catalog} />}
      {tab === "profile" && point.call_tree.length > 1 && <CallTree point={point} />}
      <SimpleGrid cols={{ base: 1, md: 2 }} spacing="sm">
        {names.map((name) => (
          <Shares key={name} name={name} point={point} catalog={catalog} />
        ))}
        {tab === "area" && <CriticalPath point={point} />}
      </SimpleGrid>
    </Stack>
  );
}

function Headlines({ point: detail, catalog }: Props) {
  const point = toPoint(detail, catalog.inputs);
  const physical = point.metrics.luts
    ? ["luts", "ffs", "dsps"]
    : ["area_kge", "fmax_mhz", "energy_nj"];
  const speed = point.metrics.coremark_per_mhz ? "coremark_per_mhz" : "time_us";
  const ofDevice = [
    "battery_days",
    "average_power_uw",
    "idle_power_uw",
    "duty_cycle",
    "memory_bytes",
    ...physical.slice(0, 1),
  ];
  const columns = (point.device ? ofDevice : ["cycles", speed, "memory_bytes", ...physical])
    .flatMap((name) => catalog.metrics[name] ?? [])
    .map(metricColumn);
  const { setup_cycles: setUp, heap_bytes: heap } = point.metrics;
  const asides: Record<string, string | undefined> = {
    cycles: setUp ? `and ${fixed(setUp, 0)} once, to set up` : undefined,
    memory_bytes: heap ? `of which ${fixed(heap, 0)} are heap` : undefined,
  };
  return (
    <SimpleGrid cols={{ base: 2, sm: 3, lg: 6 }} spacing="sm">
      {columns.map((column) => (
        <Card key={column.key} py="sm" role="group" aria-label={column.title}>
          <Text size="xs" c="dimmed">
            {column.title} {column.unit && `(${column.unit})`}
          </Text>
          <Text fz={22} fw={650} lh={1.3} className="headline">
            <Value column={column} point={point} />
          </Text>
          <Text size="xs" c="dimmed">
            {asides[column.key]}
          </Text>
        </Card>
      ))}
    </SimpleGrid>
  );
}

/** The study's other points load only when asked for, since there may be thousands. */
function CompareWith({ point, catalog }: Props) {
  const navigate = useNavigate();
  const [wanted, setWanted] = useState(false);
  const study = useStudy(point.study_id).data;
  const { points } = usePoints(wanted && study ? [study] : []);
  const options = useMemo(() => {
    const all = points ?? [];
    const naming = telling(all, inputsOf(all, catalog.inputs));
    return all
      .filter(({ id }) => id !== point.id)
      .map((other) => ({
        value: String(other.id),
        label: `#${other.id}: ${labelOf(other.inputs, naming) || "default"}`,
      }));
  }, [points, point.id, catalog.inputs]);
  return (
    <Select
      w={300}
      aria-label="Compare with"
      placeholder="Compare with another point"
      nothingFoundMessage={points ? "No other point" : "Loading"}
      searchable
      limit={100}
      data={options}
      value={null}
      onFocus={() => setWanted(true)}
      onChange={(other) => void navigate(`/points/${other}/versus/${point.id}`)}
    />
  );
}

function usualTab({ error, method, timing_evidence }: PointDetail): string {
  if (error) return "files";
  if (timing_evidence?.findings.length) return "timing";
  return method === "routed" ? "layout" : "overview";
}

function Panel({ tab, ...props }: Props & { tab: string }) {
  if (tab === "overview") return <Overview {...props} />;
  if (tab === "layout") return <LayoutTab {...props} />;
  if (tab === "timing" && props.point.timing_evidence)
    return <TimingTab evidence={props.point.timing_evidence} />;
  if (tab === "files") return <Files point={props.point} />;
  return <Breakdowns tab={tab} {...props} />;
}

function Inspector(props: Props) {
  const { point, catalog } = props;
  const [params, change] = useUrl();
  const flagged = toPoint(point, catalog.inputs);
  const layoutMethod = flagged.inputs.method;
  const absent: Record<string, boolean> = { layout: !layoutMethod, timing: !point.timing_evidence };
  const tabs = Object.entries(TABS).filter(([name]) => !absent[name]);
  const tab = tabs.find(([name]) => name === params.get("tab"))?.[0] ?? usualTab(point);
  return (
    <Page
      narrow
      title={titleOf(point)}
      above={
        <Anchor
          component={Link}
          to={resultsAddress(point.study_id)}
          size="sm"
          className="wrap-anywhere"
        >
          {point.study_name}
        </Anchor>
      }
      badges={
        <>
          <StatusBadge status={point.status} />
          {layoutMethod && (
            <Badge variant="light" color={point.method === "routed" ? undefined : "gray"}>
              {layoutMethod}
            </Badge>
          )}
          <Flags point={flagged} />
        </>
      }
      lead={`Point ${point.id} · ${settingOf(point, catalog)}`}
      actions={
        <>
          <SuggestButton point={point} />
          <CompareWith {...props} />
        </>
      }
    >
      {point.error && <Failure error={point.error} />}
      {flagged.flags.map((flag) => (
        <Alert
          key={flag.message}
          color={SEVERITY_COLOURS[flag.severity]}
          icon={<IconFlag />}
          py="xs"
        >
          <span className="wrap-anywhere">
            <b>{flag.title}.</b> {flag.message}
          </span>
        </Alert>
      ))}
      <Headlines {...props} />
      <Tabs value={tab} onChange={(next) => change({ tab: next })}>
        <Tabs.List mb="sm">
          {tabs.map(([value, label]) => (
            <Tabs.Tab key={value} value={value}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <Tabs.Panel value={tab}>
          <Panel tab={tab} {...props} />
        </Tabs.Panel>
      </Tabs>
      <LogDrawer steps={point.steps} />
    </Page>
  );
}

export function PointPage() {
  const catalog = useCatalog();
  return (
    <Loaded query={usePoint(Number(useParams().id))} what="the point">
      {(point) => (
        <Loaded query={catalog} what="the catalog">
          {(catalog) => <Inspector key={point.id} point={point} catalog={catalog} />}
        </Loaded>
      )}
    </Loaded>
  );
}
