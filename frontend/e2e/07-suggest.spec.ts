import { button, expect, expectAccessible, test, UNTIL_MEASURED } from "./support/fixtures";

test("a point gets a suggested instruction, which is measured and then kept", async ({
  page,
  api,
}) => {
  const sweep = {
    algorithm: "chacha20-poly1305",
    implementation: "rv32i",
    workload: "zigbee",
    measure: "area",
  };
  const { points } = await api.run("To suggest for", sweep);
  await page.goto(`/points/${points[0].id}`);
  await button(page, "Suggest instructions").click();
  await button(page, "Start").click();

  const proposal = page.getByRole("region", { name: "Proposal 1: 1 instruction" });
  const area = proposal.getByRole("group", { name: "Area added (kGE)" });
  await expect(area).toBeVisible(UNTIL_MEASURED);
  const study = page.url().split("/").at(-2);
  const [, measured] = await api.pointsOf(study);
  await expect(area).toContainText(`+${measured.area_added_kge.toFixed(2)}`);
  await expect(proposal.getByRole("group", { name: "Speed-up", exact: true })).toContainText(
    `${measured.speed_up.toFixed(2)}×`,
  );
  await expect(page.getByRole("table", { name: "Designs" })).toContainText("small+zbkb");
  await expect(page.getByText("No further instruction is worth having")).toBeVisible();
  await expect(proposal.getByRole("table", { name: /^Lines/ })).toContainText("chacha20.h:");
  await button(proposal, "rotl(rs1 ^ rs2, 12)").click();
  await expect(proposal.getByRole("img", { name: /^Graph of/ })).toContainText("rotl 12");
  await expectAccessible(page);

  await button(proposal, "Keep").click();
  await page.getByLabel("Name").fill("xorrot");
  await button(page, "Keep as my upload").click();
  await proposal.getByRole("link", { name: "xorrot" }).click();
  await expect(page.getByRole("region", { name: "xorrot" })).toContainText("sug.xorrot");
  await api.call("DELETE", `/studies/${study}`);
  await api.call("DELETE", "/uploads/xorrot");
  expect((await api.get("/uploads")).proposed).toEqual([]);
});
