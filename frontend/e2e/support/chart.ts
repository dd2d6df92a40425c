/** Reading what ECharts was really given, and pointing at it. */

const surface = (page) => page.locator("figure [role=img]:has(canvas)");

/** Each series with its data as plain lists, whose last item is the point's id. */
export function seriesOf(page) {
  return surface(page).evaluate(({ chart }) =>
    (chart.getOption()?.series ?? []).map(({ id, name, type, data }) => ({
      id,
      name,
      type,
      data: data.map((item) => item.value ?? item),
      opacities: data.map((item) => item.itemStyle?.opacity),
    })),
  );
}

export function axesOf(page) {
  return surface(page).evaluate(({ chart }) => {
    const { xAxis, yAxis } = chart.getOption();
    return [xAxis[0], yAxis[0]].map(({ type, name, data }) => ({ type, name, data }));
  });
}

/** Every bar as its point, series, category and value, whichever way the chart lies. */
export async function barsOf(page) {
  const [x, y] = await axesOf(page);
  const [category, value] = x.type === "category" ? [0, 1] : [1, 0];
  return (await seriesOf(page))
    .filter(({ type }) => type === "bar")
    .flatMap(({ name, data }) =>
      data.map((datum) => ({
        id: datum[2],
        series: name,
        category: [x, y][category].data[datum[category]].replaceAll("\n", " "),
        value: datum[value],
      })),
    );
}

export const byId = (items, value) =>
  Object.fromEntries(items.map((item) => [item.id, value(item)]));

export const barValues = async (page) => byId(await barsOf(page), ({ value }) => value);

export async function pixelOf(page, x, y) {
  await surface(page).scrollIntoViewIfNeeded();
  const box = await surface(page).boundingBox();
  const [left, top] = await surface(page).evaluate(
    ({ chart }, at) => chart.convertToPixel("grid", at),
    [x, y],
  );
  return [box.x + left, box.y + top];
}

export async function drag(page, from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 4 });
  await page.mouse.up();
}
