import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { buildSync } from "esbuild";
import { build } from "vite";
import { aliases } from "../../scripts/aliases.mjs";
import { root } from "../../scripts/commands.mjs";
import { serve } from "../../scripts/visual/storybook.mjs";

/** `refundkit/styles.css` as it ships: one file. */
export const stylesheet = buildSync({
  entryPoints: [join(root, "src/components/styles/index.css")],
  bundle: true,
  write: false,
}).outputFiles[0].text;

export const test = base.extend({
  /** The address of ./host, a production build with its chunks apart, as in a real shop. */
  host: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const outDir = mkdtempSync(join(tmpdir(), "refundkit-host-"));
      const options = { configFile: false, logLevel: "error", resolve: { alias: aliases }, build: { outDir } };
      await build({ ...options, root: join(root, "tests/browser/host") });
      const server = await serve(outDir);
      await provide(server.url);
      await server.close();
      rmSync(outDir, { recursive: true });
    },
    { scope: "worker" },
  ],
  /** Opens one of ./host/scenes.tsx. An uncaught error in the page fails the test. */
  async show({ page, host }, provide) {
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    await provide(async (scene, { styles = [stylesheet], ...options } = {}) => {
      await page.goto(host);
      for (const content of styles) await page.addStyleTag({ content });
      await page.evaluate(([scene, options]) => window.mount(scene, options), [scene, options]);
    });
    expect(errors).toEqual([]);
  },
});

export const part = (scope, name) => scope.locator(`[data-refund=${name}]`);
export const button = (scope, name) => scope.getByRole("button", { name });

export async function requestAndConfirm(page) {
  await button(page, "Request return").click();
  await button(page, "Confirm return").click();
}

/** Clicks on text, a label and a button in the dialog of an item whose return needs acknowledging. */
export async function returnWithoutNavigating(page) {
  await button(page, "Request return").click();
  await page.getByRole("heading", { name: "Return this item?" }).click();
  await page.getByText("I understand").click();
  await button(page, "Confirm return").click();
  await expect(part(page, "badge")).toHaveText("Returned");
  expect(new URL(page.url()).hash).toBe("");
}

export async function expectRefunded(page) {
  await expect(part(page, "strip")).toContainText("You were refunded 0.08 ETH");
  expect(await page.evaluate(() => window.demo.refunded("alice"))).toBe(8n * 10n ** 16n);
}

export const passTheDeadline = (page) => page.evaluate(() => window.demo.setTime(window.item.deadline + 60_000));
export const mineBlock = (page, blockTime) => page.evaluate((time) => window.demo.advance(time), blockTime);

/** A real press at the middle of an element, on whatever lies on top there. */
export async function pressAt(locator, how = "click") {
  const { x, y, width, height } = await locator.boundingBox();
  const page = locator.page();
  await (how === "tap" ? page.touchscreen : page.mouse)[how](x + width / 2, y + height / 2);
}
