import { join } from "node:path";
import { chromium, expect as expectOnPage } from "@playwright/test";
import { build, preview } from "vite";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { aliases } from "../../scripts/aliases.mjs";
import { launchOptions } from "../../scripts/browser.mjs";
import { neoCache } from "../../scripts/neo-build.mjs";
import { PRICE, QUANTITY, useShop } from "./support/shop";

const shop = useShop();
const see = expectOnPage.configure({ timeout: 30_000 });
let server, browser;

beforeAll(async () => {
  const config = {
    configFile: false,
    logLevel: "error",
    root: join(import.meta.dirname, "page"),
    resolve: { alias: aliases },
    build: { outDir: join(neoCache, "page"), emptyOutDir: true },
    preview: { host: "127.0.0.1", port: 0 },
  };
  await build(config);
  [server, browser] = await Promise.all([preview(config), chromium.launch(launchOptions())]);
});
afterAll(() => Promise.all([server?.close(), browser?.close()]));

async function visit({ item, buyer }, invoke = buyer.nep21.invoke) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  await page.exposeFunction("walletInvoke", invoke);
  const setup = JSON.stringify({ rpcUrl: shop.chain.url, item, address: buyer.address });
  await page.goto(`${server.resolvedUrls.local[0]}?${new URLSearchParams({ setup })}`);
  return {
    page,
    request: page.getByRole("button", { name: "Request return" }),
    dialog: page.locator("[data-refund=modal]"),
  };
}

const strip = (page) => page.locator("[data-refund=strip]").first();
const confirm = (page) => page.getByRole("button", { name: "Confirm return" }).click();
const feeOf = ({ transaction: { systemFee, networkFee } }) => BigInt(systemFee.add(networkFee).toString());

it("returns a NEP-11 token, and the GAS arrives", async () => {
  const purchase = await shop.buyPrint();
  const { buyer } = purchase;
  const before = await shop.chain.balanceOf(buyer.hash);
  const { page, request, dialog } = await visit(purchase);
  await see(page.locator("[data-refund=badge]")).toContainText("Return by");
  await request.click();
  await see(dialog).toContainText(/You receive\s*5\sGAS/);
  await confirm(page);
  await see(strip(page)).toContainText(/You were refunded 5\sGAS/);
  expect(await shop.chain.balanceOf(buyer.hash)).toBe(before + PRICE - feeOf(buyer));
  expect(await shop.chain.balanceOf(buyer.hash, shop.prints)).toBe(0n);
});

it("returns half of a NEP-17 purchase, and offers the rest", async () => {
  const purchase = await shop.buyCredits();
  const { buyer } = purchase;
  const before = await shop.chain.balanceOf(buyer.hash);
  const { page, request, dialog } = await visit(purchase);
  await request.click();
  await dialog.getByLabel("Quantity").fill("5");
  await see(dialog).toContainText(/2\.5\sGAS/);
  await confirm(page);
  await see(strip(page)).toContainText(/You were refunded 2\.5\sGAS/);
  await see(request).toBeVisible();
  expect(await shop.chain.balanceOf(buyer.hash)).toBe(before + PRICE / 2n - feeOf(buyer));
  expect(await shop.chain.balanceOf(buyer.hash, shop.credits)).toBe(QUANTITY / 2n);
});

it("gives no button for a contract whose payout returns false", async () => {
  const purchase = await shop.buyPrint({ contract: await shop.chain.deploy("prints"), escrow: 0n });
  const { page, request, dialog } = await visit(purchase);
  await see(page.getByText("The seller can’t pay this refund right now.")).toBeVisible();
  await see(request.and(page.locator(":not([aria-disabled=true])"))).toHaveCount(0);
  await see(dialog).toHaveCount(0);
});

it("finishes a return that is approved after a reload", async () => {
  const purchase = await shop.buyPrint();
  const prompts = [];
  const { page, request } = await visit(purchase, (...args) => new Promise(() => prompts.push(args)));
  await request.click();
  await confirm(page);
  await expect.poll(() => prompts).toHaveLength(1);
  await page.reload();
  await see(strip(page)).toHaveAttribute("data-step", "signing");
  await purchase.buyer.nep21.invoke(...prompts[0]);
  await see(strip(page)).toContainText(/You were refunded 5\sGAS/);
  expect(prompts).toHaveLength(1);
});
