import { barsOf } from "./support/chart";
import {
  button,
  csvRows,
  expect,
  expectAccessible,
  saved,
  shown,
  test,
  UNTIL_MEASURED,
} from "./support/fixtures";

test("one click on an empty dashboard gives a table, a chart and a CSV", async ({ page, api }) => {
  await page.goto("/");
  await expect(button(page, "Run the example study")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Run the example study").click();
  await expect(page).toHaveURL(/\/studies\/\w+$/);
  const points = await api.pointsOf(page.url().split("/").at(-1));
  expect(points.map(({ error }) => error)).toEqual(Array(8).fill(null));
  await expect(page.getByText("8 of 8 done")).toBeVisible(UNTIL_MEASURED);

  for (const point of points) {
    for (const metric of ["cycles", "area_kge", "memory_bytes", "energy_nj"]) {
      await expect
        .poll(async () => (await shown(page, point, metric)) / point.metrics[metric])
        .toBeCloseTo(1, 2);
    }
  }
  expect((await barsOf(page)).sort((a, b) => a.id - b.id)).toEqual(
    points.map(({ id, extensions, workload, metrics }) => ({
      id,
      series: extensions.join("+") || "no extension",
      category: workload,
      value: metrics.cycles,
    })),
  );
  await expectAccessible(page);

  await button(page, "Export table").click();
  const rows = csvRows(await saved(page, page.getByRole("menuitem", { name: /^CSV/ })));
  for (const metric of ["cycles", "area_kge", "memory_bytes", "energy_nj"]) {
    const column = rows.map((row) => Number(row[metric]));
    expect(column).toEqual(points.map(({ metrics }) => expect.closeTo(metrics[metric], 6)));
  }
});
