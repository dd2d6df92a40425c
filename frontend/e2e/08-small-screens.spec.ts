/** A phone, and large text: a wide table scrolls in its own box, and nothing else is out of sight. */
import { join } from "node:path";
import { button, client, expect, test } from "./support/fixtures";
import { ADMIN, logIn, PASSWORD, withAccounts } from "./support/accounts";
import { ROOT } from "./support/server";

function cutOff() {
  const scrolls = (box) =>
    box && (/auto|scroll/.test(getComputedStyle(box).overflowX) || scrolls(box.parentElement));
  const width = document.documentElement.clientWidth;
  const shown = [
    ...document.querySelectorAll("a, button, input, h1, h2, th, td, p, figure, label"),
  ].filter(
    (each) => each.checkVisibility({ opacityProperty: true }) && !each.matches(".skip-link"),
  );
  const outside = shown.filter((each) => {
    const { left, right } = each.getBoundingClientRect();
    const mayScroll = scrolls(each.parentElement) && !each.closest("[data-heading=Actions]");
    return (left < 0 || right > width + 1) && !mayScroll;
  });
  const clipped = [
    ...document.querySelectorAll("[class*=Button-label], [class*=Badge-label], nav a"),
  ].filter((each) => each.scrollWidth > each.clientWidth + 1);
  const faults = [...outside, ...clipped].map((each) => each.outerHTML.slice(0, 300));
  return document.documentElement.scrollWidth > width ? [...faults, "the page scrolls"] : faults;
}

withAccounts(test)("every page stays usable", async ({ page, server }) => {
  const token = server.cli(["user", "token", ADMIN]).trim();
  const api = client(server.url, { Authorization: `Bearer ${token}` });
  const { id } = await api.run("A study whose name is too long for one line of a telephone", {
    extensions: [[], ["zbkb"]],
    algorithm: "ascon-128",
    workload: ["zigbee", "ipv6"],
    measure: "cycles",
  });
  const user = { name: "a.name.without.any.space@a-long-institute.example", password: PASSWORD };
  await api.call("POST", "/users", user);
  await page.goto("/uploads");
  await logIn(page, ADMIN);
  await page.getByLabel("Folder", { exact: true }).setInputFiles(join(ROOT, "templates/firmware"));
  await button(page, "Upload").click();
  await expect(page.getByRole("region", { name: "my-firmware" })).toBeVisible();

  const pages = {
    [`/studies/${id}`]: "figure canvas",
    [`/studies/${id}/progress`]: "table",
    "/users": "table",
    "/uploads": "table",
    "/new": "[aria-label='Steps to run']",
    "/": "table",
  };
  for (const [width, fontSize] of [
    [360, 16],
    [360, 24],
    [1024, 32],
  ]) {
    await page.setViewportSize({ width, height: 800 });
    const browser = await page.context().newCDPSession(page);
    await browser.send("Page.setFontSizes", { fontSizes: { standard: fontSize } });
    for (const [path, content] of Object.entries(pages)) {
      await page.goto(path);
      await expect(page.locator(content).first()).toBeVisible();
      await expect(page.locator("html")).toHaveCSS("font-size", `${fontSize}px`);
      const message = `${path}, ${width} px wide, ${fontSize} px text`;
      await expect.poll(() => page.evaluate(cutOff), { message }).toEqual([]);
    }
  }
});
