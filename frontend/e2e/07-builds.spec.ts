import { button, expect, expectAccessible, rowOf, shown, test } from "./support/fixtures";

const SOURCE = `#include "dse.h"
volatile unsigned sink;
int main(void) {
  unsigned sum = 0;
  dse_region_begin();
  for (unsigned i = 0; i < dse_input_bytes; i++) sum = sum * 33 + dse_input[i];
  sink = sum;
  dse_region_end();
  return 0;
}`;

test("an uploaded baseline gets its best build in one click, and the point shows all that were tried", async ({
  page,
  api,
}) => {
  await page.goto("/uploads");
  const file = { name: "djb.c", mimeType: "text/plain", buffer: Buffer.from(SOURCE) };
  await page.getByLabel("Files", { exact: true }).setInputFiles(file);
  await button(page, "Upload").click();
  await expect(page.getByRole("region", { name: "djb" })).toBeVisible();
  const sweep = { algorithm: "djb", workload: { message_bytes: 200 }, measure: "cycles" };
  const { id } = await api.run("Best build", sweep);

  await page.goto(`/studies/${id}`);
  const offer = page.getByRole("note", { name: "Uploaded baseline" });
  await button(offer, "Find the best build").click();
  await expect(offer).toBeHidden();
  const [usual, best] = await api.pointsOf(id);
  expect(best.metrics.cycles).toBeLessThan(usual.metrics.cycles);
  expect(usual.baseline).toBe(best.id);
  await expect.poll(() => shown(page, best, "cycles")).toBe(best.metrics.cycles);

  await rowOf(page, best).getByRole("link").click();
  const builds = page.getByRole("table", { name: "Builds" }).locator("tbody tr");
  await expect(builds).toHaveCount(best.build.trials.length);
  const [level] = best.build.options.split(" ");
  const cycles = best.metrics.cycles.toLocaleString("en");
  await expect(builds.filter({ hasText: "kept" })).toContainText(new RegExp(`${level}.*${cycles}`));
  await expectAccessible(page);
  await api.call("DELETE", "/uploads/djb");
});
