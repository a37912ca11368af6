import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { buildShop, serveBuild, stockChain } from "../../scripts/shop";
import { watchFaults } from "../support/page-faults";

type Shop = Awaited<ReturnType<typeof stockChain>> & ReturnType<typeof controlsOf>;

export const part = (within: Page | Locator, name: string) => within.locator(`[data-refund="${name}"]`);
export const button = (within: Page | Locator, name: string) => within.getByRole("button", { name, exact: true });

function controlsOf(page: Page) {
  const named = (kind: string, name: string) => part(page, kind).filter({ has: page.getByText(name, { exact: true }) });
  const dialog = page.getByRole("dialog");
  const visit = (name: string) => page.getByRole("link", { name, exact: true }).click();
  return {
    dialog,
    visit,
    card: (name: string) => named("card", name),
    panel: (name: string) => named("panel", name),
    become: (name: string) => page.getByLabel("Account").selectOption({ label: name }),
    /** An item's panel under "My items", in view, since only a button in view gets its dry run. */
    async owned(name: string) {
      await visit("My items");
      await named("panel", name).scrollIntoViewIfNeeded();
      return named("panel", name);
    },
    /** Buys from the market or the mint page, whichever is open. */
    async buy(name: string) {
      await named("card", name).locator("button.primary").click();
      await button(dialog, "Confirm purchase").click();
      await expect(page.getByText(`${name} is yours.`)).toBeVisible();
    },
  };
}

/** Each test gets the shop on a chain of its own, and fails if the page reloads or reports an error. */
export const test = base.extend<{ shop: Shop }, { builtShop: string }>({
  builtShop: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const folder = mkdtempSync(join(tmpdir(), "refundkit-shop-"));
      await buildShop(folder);
      await use(folder);
      rmSync(folder, { recursive: true });
    },
    { scope: "worker", timeout: 180_000 },
  ],
  shop: async ({ page, builtShop }, use) => {
    const stock = await stockChain();
    const server = await serveBuild(stock.catalog, builtShop);
    const faults = watchFaults(page);
    await page.goto(server.url);
    page.on("load", () => faults.push("The page reloaded."));
    await use({ ...stock, ...controlsOf(page) });
    const seen = [...faults];
    await Promise.all([server.stop(), stock.evm.stop()]);
    expect(seen).toEqual([]);
  },
});
