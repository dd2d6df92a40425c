import { button, expect, expectAccessible, rowOf, test } from "./support/fixtures";
import { expectPoints, field, loadFile, runStudy, studyId } from "./support/form";

test("the form asks for an operation's own inputs, and the point shows each output", async ({
  page,
  api,
  refusals,
}) => {
  refusals.push(422);
  await page.goto("/new");
  await loadFile(page, 'name = "Keys"\n[[sweep]]\nalgorithm = "ml-kem-512"\nmeasure = "cycles"');
  await expectPoints(page, 1);
  await expect(button(page, "Add sizes")).toBeHidden();
  await button(page, "Add given bytes").click();
  await expect(field(page, "Nonce or IV, in hex")).toBeHidden();
  await field(page, "Key seed, in hex").fill("00".repeat(32));
  await expect(page.getByText(/must have 64 bytes, not 32/).first()).toBeVisible();
  await field(page, "Key seed, in hex").fill("00".repeat(32) + "5a".repeat(32));
  await expectPoints(page, 1);
  await runStudy(page);

  const [point] = await api.pointsOf(studyId(page));
  await rowOf(page, point).getByRole("link").click();
  await expect(page.getByText("public_key, 800 bytes")).toBeVisible();
  // A secret key ends with the second half of its seed.
  await expect(page.getByLabel("secret_key in hex", { exact: true })).toContainText(
    "5a".repeat(32),
  );
  await expectAccessible(page);
});
