import { axesOf, barsOf, barValues, byId, drag, pixelOf, seriesOf } from "./support/chart";
import {
  AWKWARD_NAME,
  button,
  choose,
  expect,
  expectAccessible,
  rowIds,
  rowOf,
  shown,
  test,
} from "./support/fixtures";

const near = (value) => expect.closeTo(value, 6);
const ids = (points) => points.map(({ id }) => id).sort((a, b) => a - b);
const chart = (page, name) =>
  page.getByRole("radiogroup", { name: "Kind of chart" }).getByText(name).click();
const selectedIds = (page) =>
  page
    .locator("tr[data-selected]")
    .evaluateAll((rows) => rows.map((row) => Number(row.dataset.point)));

test("the table sorts, filters and chooses columns, all in the address", async ({
  page,
  ascon,
}) => {
  await page.goto(`/studies/${ascon.id}`);
  await button(page.getByRole("table"), "Cycles").click();
  const byCycles = ascon.points.toSorted((a, b) => a.metrics.cycles - b.metrics.cycles);
  await expect.poll(() => rowIds(page)).toEqual(byCycles.map(({ id }) => id));

  const facet = page.getByRole("button", { name: "Workload" }).first();
  await facet.focus();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: "ipv6" })).toBeFocused();
  await page.keyboard.press("Space");
  await page.keyboard.press("Escape");
  await expect(facet).toBeFocused();
  await page.getByRole("searchbox").pressSequentially("XASCON");
  await expect(page).toHaveURL(/XASCON/);
  await button(page, "Columns").click();
  await page.getByRole("checkbox", { name: "Stack (B)" }).check();
  await expect(page).toHaveURL(/stack_bytes/);

  await page.reload();
  const left = byCycles.filter(
    ({ workload, extensions }) => workload === "ipv6" && extensions.includes("xascon"),
  );
  await expect.poll(() => rowIds(page)).toEqual(left.map(({ id }) => id));
  expect(await shown(page, left[0], "stack_bytes")).toBe(left[0].metrics.stack_bytes);
  await expect.poll(() => barValues(page)).toEqual(byId(left, ({ metrics }) => metrics.cycles));
  // The baseline is filtered out, and still counts.
  const plain = ascon.find("small", "ipv6").metrics;
  expect(await shown(page, left[0], "speed_up")).toBeCloseTo(
    plain.cycles / left[0].metrics.cycles,
    2,
  );
});

test("ratios follow the baseline of each workload", async ({ page, ascon }) => {
  await page.goto(`/studies/${ascon.id}`);
  for (const point of ascon.points) {
    const [own, base] = [point.metrics, ascon.find("small", point.workload).metrics];
    expect(await shown(page, point, "speed_up")).toBeCloseTo(base.cycles / own.cycles, 2);
    expect(await shown(page, point, "area_overhead")).toBeCloseTo(
      100 * (own.area_kge / base.area_kge - 1),
      1,
    );
    expect(await shown(page, point, "energy_saved")).toBeCloseTo(
      100 * (1 - own.energy_nj / base.energy_nj),
      1,
    );
    expect(await shown(page, point, "memory_saved")).toBeCloseTo(
      100 * (1 - own.memory_bytes / base.memory_bytes),
      1,
    );
  }

  await button(page, "Baseline: no extension · rv32i").click();
  await choose(page, "Compare with", /^#\d+: zbkb · ipv6$/);
  await choose(page, "Baseline for ipv6", /^#\d+: xascon · ipv6$/);
  await expectAccessible(page);
  await button(page, "Close").click();
  await choose(page, "Metric", "Energy (nJ)");
  await page.getByRole("switch", { name: "Relative to baseline" }).click();
  await page.getByRole("switch", { name: "Log scale" }).click();
  await expect(page.getByRole("switch", { name: "Log scale" })).toBeChecked();
  await page.reload();
  const base = {
    zigbee: ascon.find("small+zbkb", "zigbee"),
    ipv6: ascon.find("small+xascon", "ipv6"),
  };
  await expect
    .poll(() => barValues(page))
    .toEqual(
      byId(ascon.points, ({ metrics, workload }) =>
        near(metrics.energy_nj / base[workload].metrics.energy_nj),
      ),
    );
  expect((await axesOf(page)).map(({ type }) => type)).toContain("log");
  await expect(rowOf(page, base.ipv6)).toContainText("Baseline");
  await expect(page.locator("figcaption")).toContainText(
    `xascon · xascon · ipv6 (#${base.ipv6.id})`,
  );
});

test("the scatter shows the front, and selection links it with the table", async ({
  page,
  ascon,
}) => {
  const frontOver = (...names) =>
    ascon.points.filter(
      (point) =>
        !ascon.points.some(
          (rival) =>
            rival.workload === point.workload &&
            names.every((name) => rival.metrics[name] <= point.metrics[name]) &&
            names.some((name) => rival.metrics[name] < point.metrics[name]),
        ),
    );
  const front = async () =>
    (await seriesOf(page))
      .find(({ id }) => id === "front")
      ?.data.map((datum) => datum[2])
      .sort((a, b) => a - b);
  await page.goto(`/studies/${ascon.id}`);
  await chart(page, "Pareto");
  await expect.poll(front).toEqual(ids(frontOver("area_kge", "energy_nj")));
  await choose(page, "X axis", "Memory (B)");
  await choose(page, "Y axis", "Cycles");
  await expect.poll(front).toEqual(ids(frontOver("memory_bytes", "cycles")));
  await choose(page, "Front over", "Area (kGE)");
  await expect.poll(front).toEqual(ids(frontOver("memory_bytes", "cycles", "area_kge")));
  const plotted = (await seriesOf(page)).slice(0, ascon.points.length).flatMap(({ data }) => data);
  expect(plotted.sort((a, b) => a[2] - b[2])).toEqual(
    ascon.points.map(({ id, metrics }) => [metrics.memory_bytes, metrics.cycles, id]),
  );

  const [plain, zbkb] = [ascon.find("small", "ipv6"), ascon.find("small+zbkb", "ipv6")];
  const [from, to] = [
    await pixelOf(page, zbkb.metrics.memory_bytes, zbkb.metrics.cycles),
    await pixelOf(page, plain.metrics.memory_bytes, plain.metrics.cycles),
  ];
  await drag(page, [from[0] - 12, from[1] + 12], [to[0] + 12, to[1] - 12]);
  await expect.poll(() => selectedIds(page)).toEqual(ids([plain, zbkb]));
  await rowOf(page, plain).getByRole("checkbox").uncheck();
  await chart(page, "Bars");
  await expect
    .poll(async () =>
      (await seriesOf(page)).flatMap(({ data, opacities }) =>
        data.filter((_, at) => opacities[at] === 1).map((datum) => datum[2]),
      ),
    )
    .toEqual([zbkb.id]);

  await page.goBack();
  await expect.poll(front).toBeDefined();
  const spot = await pixelOf(page, plain.metrics.memory_bytes, plain.metrics.cycles);
  await page.mouse.move(...spot);
  await expect(page.getByRole("tooltip")).toContainText(plain.metrics.cycles.toLocaleString("en"));
  await page.mouse.click(...spot);
  await expect(page).toHaveURL(`/points/${plain.id}`);
  await page.getByRole("link", { name: AWKWARD_NAME }).click();
  await expect(page).toHaveURL(/chart=pareto/);
});

test("stacks, curves and parallel coordinates plot what the API holds", async ({ page, ascon }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(`/studies/${ascon.id}?chart=stack`);
  const stacks = async () => {
    const bars = await barsOf(page);
    return byId(ascon.points, ({ id }) =>
      Object.fromEntries(
        bars
          .filter((bar) => bar.id === id && bar.value)
          .map(({ series, value }) => [series, value]),
      ),
    );
  };
  const nonZero = (parts) => Object.fromEntries(Object.entries(parts).filter(([, value]) => value));
  await expect.poll(stacks).toEqual(
    byId(ascon.points, ({ metrics: m }) => ({
      Core: m.energy_core_nj,
      "Instruction memory": m.energy_imem_nj,
      "Data memory": m.energy_dmem_nj,
      "Memory leakage": m.energy_memory_leakage_nj,
    })),
  );
  await choose(page, "Breakdown of", /^Memory/);
  await expect
    .poll(stacks)
    .toEqual(
      byId(ascon.points, ({ metrics: m }) =>
        nonZero({ Code: m.code_bytes, "Static data": m.data_bytes, Stack: m.stack_bytes }),
      ),
    );
  await choose(page, "Breakdown of", "Area by block");
  await expect
    .poll(stacks)
    .toEqual(byId(ascon.points, ({ breakdowns }) => nonZero(breakdowns.area_kge_by_block)));

  await chart(page, "Message length");
  const curve = ["zigbee", "ipv6"].map((workload) => ascon.find("small+zbkb", workload));
  await expect
    .poll(async () => (await seriesOf(page)).find(({ name }) => name === "zbkb")?.data)
    .toEqual(
      curve.map(({ id, message_bytes, metrics }) => [message_bytes, metrics.cycles_per_byte, id]),
    );

  await chart(page, "Parallel");
  await expect
    .poll(async () =>
      (await seriesOf(page))
        .flatMap(({ data }) => data.map((line) => line.slice(2)))
        .sort((a, b) => a.at(-1) - b.at(-1)),
    )
    .toEqual(
      ascon.points.map(({ id, metrics: m }) => [
        m.cycles,
        m.area_kge,
        m.energy_nj,
        m.memory_bytes,
        id,
      ]),
    );
  await expectAccessible(page);

  const canvas = page.locator("figure [role=img]");
  const box = await canvas.boundingBox();
  const along = async (cycles) => {
    const [x, y] = await canvas.evaluate(
      ({ chart }, value) =>
        chart.getModel().getComponent("parallel").coordinateSystem.dataToPoint(value, "dim2"),
      cycles,
    );
    return [box.x + x, box.y + y];
  };
  const [fastest, next] = [
    ascon.find("small+zbkb+xascon", "ipv6"),
    ascon.find("small+xascon", "ipv6"),
  ];
  await drag(
    page,
    await along(fastest.metrics.cycles * 0.8),
    await along(next.metrics.cycles * 1.1),
  );
  await expect.poll(() => selectedIds(page)).toEqual(ids([fastest, next]));
});

test("the finder answers a question in words", async ({ page, ascon, refusals }) => {
  refusals.push(422);
  await page.goto(`/studies/${ascon.id}`);
  await button(page, "Find the best").click();
  const ask = async (question) => {
    await page.getByLabel("Question").fill(question);
    await page.keyboard.press("Enter");
  };
  const limit = (ascon.find("small+zbkb+xascon", "ipv6").metrics.area_kge - 0.01).toFixed(3);
  await ask(`least energy under ${limit} kGE and 8 KB`);
  const within = ascon.points.filter(
    ({ metrics }) => metrics.area_kge <= limit && metrics.memory_bytes <= 8192,
  );
  await expect.poll(() => rowIds(page)).toEqual(ids(within));
  const answers = page.getByRole("table", { name: "Answers" });
  for (const workload of ["zigbee", "ipv6"]) {
    const [best] = within
      .filter((point) => point.workload === workload)
      .sort((a, b) => a.metrics.energy_nj - b.metrics.energy_nj);
    await expect(answers.getByRole("row", { name: workload }).getByRole("link")).toHaveAttribute(
      "href",
      `/points/${best.id}`,
    );
  }
  await expect(
    page.getByText(/^Understood as: lowest energy_nj, with area_kge at most/),
  ).toBeVisible();
  await expectAccessible(page);

  await ask("fastest with area_overhead under 3%");
  await expect(page.getByText(/^Understood as: lowest cycles/)).toBeVisible();
  await expect(page.getByLabel("Bound")).toHaveValue("3");
  await expect(answers.getByRole("link")).toHaveText(["xascon", "xascon"]);
  await expect(answers).toContainText(`against #${ascon.find("small", "ipv6").id}: no extension`);
  await button(page, "Let more points compete").click();
  await choose(page, "Compete across", "Workload");
  await expect(answers.getByRole("link")).toHaveText(["xascon · zigbee"]);

  await ask("least energy under 5 kGE");
  await expect(answers).toContainText("None within the limits. Closest:no extension");
  await ask("least energy under 5 parsecs");
  await expect(page.getByText('Could not read "under 5 parsecs"')).toBeVisible();
  await expect(answers).toBeHidden();
  await button(page, "Remove this limit").click();
  await expect(answers.getByRole("link")).toHaveText(["zbkb+xascon · zigbee"]);
});

test("flags, missing values and synthesis spread show with their points", async ({ page, api }) => {
  const { id, points } = await api.run(
    "Caveats",
    {
      extensions: [[], ["zbkb"]],
      algorithm: "ascon-128",
      workload: "zigbee",
      measure: "area",
      repeats: 2,
    },
    {
      extensions: "xascon",
      algorithm: "ascon-128",
      implementation: "rv32i",
      workload: "zigbee",
      measure: "cycles",
      repeats: 2,
    },
    { algorithm: "coremark", measure: "cycles" },
  );
  const [plain, zbkb, unused, coremark] = points;
  await page.goto(`/studies/${id}?metric=area_overhead`);
  await expect(rowOf(page, coremark)).toContainText("Self-checked");
  await expect(rowOf(page, unused)).toContainText("Unused extension");
  await rowOf(page, unused).locator('[data-column="area_kge"] span').hover();
  await expect(page.getByRole("tooltip")).toHaveText(unused.missing.area_kge);
  expect(Object.keys(await barValues(page)).map(Number)).toEqual([plain.id, zbkb.id]);
  await expect(page.locator("figcaption")).toContainText(
    `2 points not drawn. Area overhead: ${unused.missing.area_kge}`,
  );

  const [[baseLow, baseHigh], [low, high]] = [plain.spread.area_kge, zbkb.spread.area_kge];
  const range = [100 * (low / baseHigh - 1), 100 * (high / baseLow - 1)];
  await expect(rowOf(page, zbkb)).toContainText(
    `(+${range[0].toFixed(1)} to +${range[1].toFixed(1)})`,
  );
  expect((await seriesOf(page)).find((series) => series.id === "spread").data).toEqual([
    [expect.any(Number), ...range.map(near)],
  ]);
  await choose(page, "Metric", "Cycles");
  await expect(page.locator("figcaption")).toContainText(
    "† Flagged: unused extension, self-checked.",
  );
  await expectAccessible(page);
});
