import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { build } from "vite";
import { aliases } from "../../scripts/aliases.mjs";
import { root } from "../../scripts/commands.mjs";
import { serve } from "../../scripts/visual/storybook.mjs";
import { openInManager, test } from "./fixture";

const STUDIO = "designers-your-own-look--design-studio";
const BADGE = "[data-refund=badge]";
const BUTTON = "[data-refund=button]";

/** How the first badge, button and panel look and read. */
function lookOf(scope) {
  const read = (node) => {
    const { color, backgroundColor, borderColor, borderRadius, fontFamily } = getComputedStyle(node);
    return { color, backgroundColor, borderColor, borderRadius, fontFamily, text: node.textContent };
  };
  return Promise.all([BADGE, BUTTON, "[data-refund=panel]"].map((part) => scope.locator(part).first().evaluate(read)));
}

async function design(page, storybook) {
  const canvas = await openInManager(page, storybook, STUDIO);
  await canvas.getByRole("button", { name: "Gallery" }).click();
  await canvas.getByLabel("Brand colour", { exact: true }).fill(" 0B5FFF ");
  await canvas.getByLabel("positive-surface, light", { exact: true }).fill("rgb(255, 240, 200)");
  await canvas.getByLabel("Radius").fill("18");
  await canvas.getByRole("button", { name: "Words" }).click();
  await canvas.getByLabel("requestReturn", { exact: true }).fill("Send it back “now” ✓");
  await expect(canvas.locator(BUTTON).first()).toHaveText("Send it back “now” ✓");
  await expect(canvas.locator(BUTTON).first()).toHaveCSS("background-color", "rgb(11, 95, 255)");
  await expect(canvas.locator(BADGE).first()).toHaveCSS("background-color", "rgb(255, 240, 200)");
  await canvas.getByRole("button", { name: "Take away" }).click();
  return { canvas, exported: (name) => canvas.getByRole("textbox", { name, exact: true }).inputValue() };
}

test("the exported CSS and copy give an app the same colours and words, in light and dark", async ({
  page,
  context,
  storybook,
}) => {
  const { canvas, exported } = await design(page, storybook);
  const app = mkdtempSync(join(root, ".cache/studio-app-"));
  writeFileSync(join(app, "theme.css"), await exported("CSS"));
  writeFileSync(join(app, "copy.js"), await exported("Words"));
  writeFileSync(join(app, "index.html"), '<div id="root"></div><script type="module" src="main.jsx"></script>');
  writeFileSync(
    join(app, "main.jsx"),
    `import "refundkit/styles.css";
    import "./theme.css";
    import { createRoot } from "react-dom/client";
    import { RefundBadge, RefundButton, RefundPanel, RefundProvider, RefundRoot } from "refundkit";
    import { samplePlans, sampleStates } from "refundkit/testing";
    import { copy } from "./copy.js";
    const item = { ...sampleStates.open.item, policyUrl: "https://shop.example/returns" };
    createRoot(document.getElementById("root")).render(
      <RefundProvider copy={copy} timeZone="America/New_York">
        <RefundRoot {...sampleStates.open} item={item}>
          <RefundBadge /><RefundButton /><RefundPanel plan={samplePlans.full} />
        </RefundRoot>
      </RefundProvider>,
    );`,
  );
  await build({ root: app, configFile: false, logLevel: "error", resolve: { alias: aliases } });
  const site = await serve(join(app, "dist"));
  const shop = await context.newPage();
  await shop.goto(site.url);

  // Both are read anew each time, since either may be in the middle of a transition.
  const expectSameLook = () => expect(async () => expect(await lookOf(shop)).toEqual(await lookOf(canvas))).toPass();
  await expectSameLook();
  const light = await lookOf(canvas);
  await canvas.getByRole("button", { name: "See dark" }).click();
  await expect.poll(async () => (await lookOf(canvas))[2].color).not.toBe(light[2].color);
  await shop.emulateMedia({ colorScheme: "dark" });
  await expectSameLook();
  await site.close();
  rmSync(app, { recursive: true });
});

test("the link reopens the design, the prototypes follow it, and the tokens hold it", async ({
  page,
  browser,
  storybook,
}) => {
  const { canvas, exported } = await design(page, storybook);
  const { refund } = JSON.parse(await exported("Design tokens"));
  expect(refund.light.accent).toEqual({ $type: "color", $value: "#0b5fff" });
  expect(refund.radius).toEqual({ $type: "dimension", $value: "18px" });
  expect(refund.font).toEqual({ $type: "fontFamily", $value: ["Georgia", "serif"] });

  const colleague = await browser.newPage({ viewport: page.viewportSize() });
  await colleague.goto(await exported("Link"));
  const theirs = colleague.frameLocator("#storybook-preview-iframe");
  await expect(async () => expect(await lookOf(theirs)).toEqual(await lookOf(canvas))).toPass();
  await colleague.close();

  await expect(page).toHaveURL(/design:/);
  await page.locator("#prototypes-2-owned-item").click();
  await expect(canvas.locator(".backstage")).toBeVisible();
  await expect(canvas.locator(BUTTON)).toHaveText("Send it back “now” ✓");
  await expect(canvas.locator(BUTTON)).toHaveCSS("background-color", "rgb(11, 95, 255)");
});

test("a faint pair is flagged, words are checked as they are typed, and a cut link says so", async ({
  page,
  storybook,
}) => {
  await page.goto(`${storybook.url}/iframe.html?id=${STUDIO}&globals=design:eyJicmFu`);
  await expect(page.getByText("The design in this link can’t be read")).toBeVisible();
  await page.getByLabel("text-muted, light", { exact: true }).fill("#bbb");
  await expect(page.getByRole("row", { name: /^text-muted on surface \d/ })).toContainText("1.8 needs 4.5");

  await page.getByRole("button", { name: "Words" }).click();
  const field = page.getByLabel("returnBy", { exact: true });
  const badge = page.locator(BADGE).first();
  await field.fill("Burn it by {date}");
  await expect(field).toHaveAccessibleDescription(/Avoid "Burn"/);
  await field.fill("Soon");
  await expect(field).toHaveAccessibleDescription(/It must hold \{date\}/);
  await field.fill("");
  await expect(field).toHaveAccessibleDescription("");
  await expect(badge).toHaveText("Return by Mar 13, 2030");
  await field.fill("On-chain until {date}");
  await expect(field).toHaveAccessibleDescription(/Avoid "On-chain"/);
  await expect(badge).toHaveText("On-chain until Mar 13, 2030");

  await page.getByLabel("Language").selectOption("de");
  await expect(field).toHaveValue("Rückgabe bis {date}");
  await field.fill("Zurück bis {date}");
  await expect(badge).toContainText("Zurück bis 13.");
  await page.getByRole("button", { name: "Take away" }).click();
  await expect(page.getByRole("textbox", { name: "Words" })).toHaveValue(/"Zurück bis \{date\}"\n\}, \{ base: de \}/);
});
