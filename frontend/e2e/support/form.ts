/** Working the form of a new study. */
import { button, expect } from "./fixtures";

export const preview = (page) => page.getByRole("region", { name: "Preview" });
export const previewed = (page, what) => preview(page).getByRole("group", { name: what });
export const tick = (scope, name) => scope.getByRole("checkbox", { name, exact: true });
export const field = (scope, name) => scope.getByRole("textbox", { name, exact: true });
export const studyId = (page) => /studies\/(\w+)/.exec(page.url())[1];

export const expectPoints = (page, count) =>
  expect(previewed(page, "Points")).toHaveText(`Points${count}`);

export const loadFile = (page, text, encoding = "utf8") =>
  page
    .locator("input[type=file]")
    .first()
    .setInputFiles({
      name: "mine.toml",
      mimeType: "text/plain",
      buffer: Buffer.from(text, encoding),
    });

export async function onlyCycles(scope) {
  for (const name of ["energy", "area"]) await tick(scope, name).uncheck();
}

/** Gives the id of the study. */
export async function runStudy(page, verb = "Run the study") {
  await button(page, verb).click();
  await expect(page).toHaveURL(/\/studies\/\w+$/);
  return studyId(page);
}

export async function fromMenu(page, name) {
  await button(page, /^Actions for/).click();
  await page.getByRole("menuitem", { name }).click();
}
