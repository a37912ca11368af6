import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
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

/** Serves a production build of the host's page with this script, its chunks apart as in a real shop. */
async function serveHost(script) {
  const outDir = mkdtempSync(join(tmpdir(), "refundkit-host-"));
  const alias = [{ find: "./main.tsx", replacement: join(root, script) }, ...aliases];
  const options = { configFile: false, logLevel: "error", resolve: { alias } };
  await build({ ...options, root: join(root, "tests/browser/host"), build: { outDir, assetsInlineLimit: 0 } });
  writeFileSync(join(outDir, "refundkit.css"), stylesheet);
  const server = await serve(outDir);
  return { url: server.url, close: () => server.close().then(() => rmSync(outDir, { recursive: true })) };
}

export const test = base.extend({
  hostScript: ["tests/browser/host/main.tsx", { option: true, scope: "worker" }],
  host: [
    async ({ hostScript }, provide) => {
      const server = await serveHost(hostScript);
      await provide(server.url);
      await server.close();
    },
    { scope: "worker" },
  ],
  /** Opens one of the host's scenes. An uncaught error in the page fails the test. */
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

/**
 * Waits out the frame and the timers that are due. Libraries finish opening a popup in those, as Radix starts to listen
 * for a press outside, and the browser lets a test's input go ahead of them, which no person is quick enough for.
 */
export function untilListening(page) {
  return page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}

/** A click does not wait for the dialog's code to load, so what follows it has to. */
export async function openDialog(page) {
  await button(page, "Request return").click();
  await expect(part(page, "modal")).toBeFocused();
}

/** A real press at the middle of an element, on whatever lies on top there. */
export async function pressAt(locator, how = "click") {
  const { x, y, width, height } = await locator.boundingBox();
  const page = locator.page();
  await (how === "tap" ? page.touchscreen : page.mouse)[how](x + width / 2, y + height / 2);
}

/** Whether a press anywhere on an element would reach it: nothing covers or clips it. */
export function isOnTop(locator) {
  return locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const corners = [left + 8, right - 8].flatMap((x) => [top + 8, bottom - 8].map((y) => [x, y]));
    return corners.every(([x, y]) => element.contains(element.getRootNode().elementFromPoint(x, y)));
  });
}

/** Returns 40 of the 100 credits, with real presses and keys, from a dialog that is open. */
export async function return40(page) {
  const quantity = part(page, "modal").getByLabel("Quantity");
  await expect(button(page, "Confirm return")).toBeEnabled();
  await expect.poll(() => isOnTop(part(page, "modal"))).toBe(true);
  await quantity.click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("40");
  await expect(quantity).toHaveValue("40");
  await expect(part(page, "modal")).toContainText("You receive0.2 ETH");
  await button(page, "Confirm return").click();
  await expect.poll(() => page.evaluate(() => window.demo.refunded("alice"))).toBe(2n * 10n ** 17n);
}

export async function expectPageTakesClicks(page) {
  await button(page, "Clicks: 0").click();
  await expect(button(page, "Clicks: 1")).toBeVisible();
  await expect(page.locator("body")).toHaveCSS("overflow", "visible");
  await expect(page.locator("html")).toHaveCSS("overflow", "visible");
}

export async function approveInWallet(page) {
  const passcode = page.getByLabel("Passcode");
  await expect(passcode).toBeFocused();
  await page.keyboard.type("12");
  await passcode.click();
  await page.keyboard.type("34");
  await expect(passcode).toHaveValue("1234");
  await page.getByText("Approve", { exact: true }).click();
  await expect(passcode).toHaveCount(0);
}
