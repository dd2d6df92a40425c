import { readFileSync } from "node:fs";
import { join } from "node:path";
import { button, expect, expectAccessible, rowOf, saved, test } from "./support/fixtures";
import { ROOT } from "./support/server";

const TEMPLATE = join(ROOT, "templates/firmware");
// The worked example of Adler-32 in Wikipedia's article on it.
const [INPUT, SUM] = [Buffer.from("Wikipedia"), Buffer.from("11e60398", "hex")];

const file = (name, buffer) => ({ name, mimeType: "application/octet-stream", buffer });

async function runCyclesOnly(page, api) {
  for (const name of ["energy", "area"])
    await page.getByRole("checkbox", { name, exact: true }).uncheck();
  await button(page, "Run the study").click();
  await expect(page).toHaveURL(/\/studies\/\w+$/);
  const [point] = await api.pointsOf(page.url().split("/").at(-1));
  await rowOf(page, point).getByRole("link").click();
  return point;
}

test("a folder is uploaded, measured on given bytes, and then broken in a new version", async ({
  page,
  api,
}) => {
  await page.goto("/uploads");
  await page.getByLabel("Folder", { exact: true }).setInputFiles(TEMPLATE);
  await button(page, "Upload").click();
  const card = page.getByRole("region", { name: "my-firmware" });
  await expect(card).toContainText("2 files");
  await expectAccessible(page);

  await card.getByRole("link", { name: "Use in a study" }).click();
  await button(page, "Add given bytes").click();
  await page.getByLabel("Message or input file").setInputFiles(file("input.txt", INPUT));
  await expect(page.getByLabel("Message or input, in hex")).toHaveValue(INPUT.toString("hex"));
  await page.getByLabel("Expected output, in hex").fill(SUM.toString("hex"));
  expect(await runCyclesOnly(page, api)).toMatchObject({
    status: "done",
    verification: "known-answer",
  });
  expect((await saved(page, button(page, "Save the bytes"))).bytes).toEqual(SUM);
  await page.getByLabel("File to compare with").setInputFiles(file("sum.bin", SUM.subarray(0, 3)));
  await expect(page.getByRole("alert")).toHaveText(
    "It differs from sum.bin (3 bytes) from byte 3 on.",
  );

  await page.goto("/uploads");
  const source = readFileSync(join(TEMPLATE, "main.c"), "utf8").replace(
    "return 0;",
    "return nought;",
  );
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "main.c"));
      return transfer;
    },
    source.replace("DEFER_REDUCTION", "1"),
  );
  await page.getByRole("group", { name: "Drop zone" }).dispatchEvent("drop", { dataTransfer });
  await expect(page.getByText("1 file chosen")).toBeVisible();
  await page.getByRole("textbox", { name: "Name", exact: true }).fill("my-firmware");
  await button(page, "Upload").click();
  await expect(card.getByRole("link", { name: "Download" })).toHaveCount(2);
  await card.getByRole("link", { name: "Use in a study" }).click();
  await runCyclesOnly(page, api);
  const line = source.split("\n").findIndex((text) => text.includes("nought")) + 1;
  await expect(page.getByRole("table", { name: "Errors in the source" })).toContainText(
    new RegExp(`main\\.c${line}.*nought`),
  );

  await page.goto("/uploads");
  await button(card, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("Nothing is uploaded yet")).toBeVisible();
});

test("an extension template is chosen by its interface, and uploads as it is", async ({ page }) => {
  await page.goto("/uploads");
  await button(page, "Extension template").click();
  const { path } = await saved(page, page.getByRole("menuitem", { name: "PicoRV32's PCPI" }));
  await page.getByLabel("Files", { exact: true }).setInputFiles(path);
  await button(page, "Upload").click();
  await expect(page.getByRole("region", { name: "my-extension" })).toContainText("PicoRV32's PCPI");
});
