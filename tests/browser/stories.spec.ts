import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { root } from "../../scripts/commands.mjs";
import { openStage, VARIANTS } from "../../scripts/visual/stage.mjs";
import { serveStorybook } from "../../scripts/visual/storybook.mjs";

const test = base.extend({
  storybook: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const storybook = await serveStorybook();
      await provide(storybook);
      await storybook.close();
    },
    { scope: "worker", timeout: 300_000 },
  ],
});
test.describe.configure({ mode: "parallel", timeout: 400_000 });

const RULES = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"];
// These judge a whole page, and a story is part of one.
const PAGE_RULES = ["region", "landmark-one-main", "page-has-heading-one"];

/** Plays every story, and gathers what went wrong in it or what `inspect` finds after it. */
async function findingsIn({ url, stories }, browser, variant, inspect) {
  const stage = await openStage(browser, url, variant);
  await stage.page.addScriptTag({ path: join(root, "node_modules/axe-core/axe.min.js") });
  const findings = [];
  for (const { id } of stories) {
    try {
      await stage.show(id);
      findings.push(...(await inspect(stage.page)).map((finding) => `${id}: ${finding}`));
    } catch (error) {
      findings.push(error.message);
    }
  }
  await stage.close();
  return findings;
}

for (const theme of ["light", "dark"]) {
  test(`every story plays to its end, and axe finds nothing in it (${theme})`, async ({ browser, storybook }) => {
    const options = { runOnly: RULES, rules: Object.fromEntries(PAGE_RULES.map((id) => [id, { enabled: false }])) };
    const findings = await findingsIn(storybook, browser, VARIANTS[theme], async (page) => {
      expect(await page.locator(".page").getAttribute("data-theme")).toBe(theme);
      return page.evaluate(async (options) => {
        const context = { include: ["body"], exclude: [".sb-wrapper"] };
        const { violations } = await window.axe.run(context, { ...options, resultTypes: ["violations"] });
        return violations.flatMap(({ id, nodes }) =>
          nodes.map(({ html, failureSummary }) => [id, html, failureSummary]),
        );
      }, options);
    });
    expect(findings).toEqual([]);
  });
}

test("no story scrolls sideways at 320 px, in Arabic", async ({ browser, storybook }) => {
  const variant = { ...VARIANTS.arabic, viewport: VARIANTS.phone.viewport };
  const findings = await findingsIn(storybook, browser, variant, (page) =>
    page.evaluate(() => {
      const widest = Math.max(...[...document.querySelectorAll("html, [role=dialog]")].map((box) => box.scrollWidth));
      return widest > innerWidth ? [`${widest} px wide`] : [];
    }),
  );
  expect(findings).toEqual([]);
});

test("each component has its seven states and a docs page that renders", async ({ page, storybook }) => {
  const states = ["Open", "Pending", "Expired", "NonRefundable", "Rejected", "Loading", "Unavailable"];
  const components = storybook.docs.filter(({ title }) => title.startsWith("Components/"));
  expect(components).toHaveLength(11);
  for (const { title } of components) {
    const names = storybook.stories.filter((story) => story.title === title).map(({ name }) => name);
    expect(names, title).toEqual(expect.arrayContaining(states));
  }
  for (const { id, title } of storybook.docs) {
    await page.goto(`${storybook.url}/iframe.html?viewMode=docs&id=${id}`);
    await expect(page.locator(".sbdocs .page").first(), title).toBeVisible();
    await expect(page.locator(".sb-errordisplay:visible"), title).toHaveCount(0);
    if (title.startsWith("Components/")) await expect(page.locator(".docblock-argstable")).toContainText(["unstyled"]);
  }
});

/** Opens a story as a designer does, with the toolbar and the controls around it. */
async function openInManager(page, { url }, story) {
  await page.setViewportSize({ width: 1400, height: 1000 });
  await page.goto(`${url}/index.html?path=/story/${story}`);
  return page.frameLocator("#storybook-preview-iframe");
}

test("the toolbars set the theme, the language and the time zone", async ({ page, storybook }) => {
  const canvas = await openInManager(page, storybook, "components-refundbadge--open");
  const badge = canvas.locator("[data-refund=badge]");
  const choose = async (toolbar, option) => {
    await page.getByRole("button", { name: toolbar }).click();
    await page.getByRole("option", { name: option }).click();
  };
  await expect(badge).toHaveText("Return by Mar 13, 2030");
  await choose("Time zone", "Asia/Tokyo");
  await expect(badge).toHaveText("Return by Mar 14, 2030");
  await choose("Theme", "dark");
  await expect(badge).toHaveCSS("color-scheme", "dark");
  await choose("Language", "Arabic");
  await expect(badge).toHaveText(/\p{Script=Arabic}/u);
  await expect(badge).toHaveCSS("direction", "rtl");
});

test("the playground's controls and slider drive the chain", async ({ page, storybook }) => {
  const canvas = await openInManager(page, storybook, "designers-playground--playground");
  const panel = canvas.locator("[data-refund=panel]");
  const request = panel.getByRole("button", { name: "Request return" });
  await expect(request).toBeVisible();
  await canvas.getByRole("slider").fill("15");
  await expect(panel).toHaveAttribute("data-status", "expired");
  await canvas.getByRole("slider").fill("14");
  await expect(panel.locator("[data-refund=badge]")).toHaveAttribute("data-tone", "urgent");
  await page.locator("[name*=deadlineInDays]").fill("20");
  await expect(panel).toContainText("6 days 6 hours left");

  // A control turns only once the story's frame has echoed its value, and `check()` does not wait for that.
  const choose = async (name) => {
    await page.getByRole("radio", { name }).click();
    await expect(page.getByRole("radio", { name })).toBeChecked();
  };
  await choose("someone else");
  await expect(panel).toContainText("Refundable until");
  await choose("you");
  await choose("instant");
  await page.locator("select[id*=outcome]").selectOption("dropped");
  await page.locator("input[name=price]").fill("2.5");
  await expect(canvas.locator("[data-refund-part=price]")).toHaveText("2.5 ETH");
  await request.click();
  await canvas.getByRole("button", { name: "Confirm return" }).click();
  await expect(panel).toContainText("The network dropped the request.");
});

test("an id and an amount above 2^53 pass exactly through story args", async ({ page, storybook }) => {
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const story = "designers-edge-cases--big-numbers";
  const canvas = await openInManager(page, storybook, story);
  await expect(canvas.locator("[data-refund-part=total]")).toContainText("9,007,199,254,740,993 PTS");
  await expect(page.locator(".docblock-argstable")).toContainText("item");
  const { item } = await page.evaluate(() => window.__STORYBOOK_ADDONS_CHANNEL__.last("storyPrepared")[0].args);
  expect([item.tokenId, item.price.value]).toEqual([2n ** 53n + 1n, 2n ** 53n + 1n]);
  expect(errors).toEqual([]);
});
