import { join } from "node:path";
import { expect } from "@playwright/test";
import { root } from "../../scripts/commands.mjs";
import { openStage, VARIANTS } from "../../scripts/visual/stage.mjs";
import { openInManager, test } from "./fixture";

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
  // The other three are not about one item's state.
  const isAboutAnItem = ({ title }) => /^Components\/(?!ReturnsCenter|ReturnReceipt|AddToCalendar)/.test(title);
  const components = storybook.docs.filter(isAboutAnItem);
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
