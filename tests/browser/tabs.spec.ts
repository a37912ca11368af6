import { createServer } from "node:http";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { build } from "esbuild";
import { parseEther, zeroAddress } from "viem";
import { DAY, startChain } from "../support/evm";
import { DECLINED, scriptedWallet } from "../support/wallet";

const REFUNDED = "You were refunded 0.5 ETH.";
const strip = (tab: Page) => tab.locator('[data-refund="strip"]');
const button = (tab: Page, name: string) => tab.getByRole("button", { name, exact: true });

const test = base.extend({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const entryPoints = [join(import.meta.dirname, "tabs/main.tsx")];
      const { outputFiles } = await build({ entryPoints, bundle: true, write: false, jsx: "automatic", minify: true });
      const server = createServer(({ url }, response) => {
        if (url === "/main.js") response.writeHead(200, { "content-type": "text/javascript" }).end(outputFiles[0].text);
        else response.end('<!doctype html><meta charset="utf-8"><main></main><script src="/main.js"></script>');
      });
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      const evm = await startChain();
      await use({ evm, url: `http://127.0.0.1:${server.address().port}` });
      server.close().closeAllConnections();
      await evm.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  /** Two tabs on one holding, of which half is to go back: nothing on the chain would stop a second transaction. */
  shop: async ({ context, site: { evm, url } }, use) => {
    const token = await evm.deploy("TimedToken", [zeroAddress, parseEther("0.5"), 14 * DAY]);
    await token.write("buy", [parseEther("2")], { from: evm.buyer, value: parseEther("1") });
    const wallet = scriptedWallet(evm, evm.buyer);
    const returned = [];
    await context.exposeFunction("countReturn", (id) => void returned.push(id));
    await context.exposeFunction("askWallet", (asked) =>
      wallet.provider.request(asked).then(
        (result) => ({ result }),
        ({ code, message }) => ({ error: { code, message } }),
      ),
    );
    const { id, name, nativeCurrency, rpcUrls } = evm.chain;
    const shop = { url: evm.url, item: token.item(), chain: { id, name, nativeCurrency, rpcUrls } };
    await context.addInitScript((given) => Object.assign(window, { shop: given }), shop);
    const tabs = [await context.newPage(), await context.newPage()];
    for (const tab of tabs) await tab.goto(url);

    async function prompt() {
      await expect.poll(() => wallet.prompts.length).toBe(1);
      return wallet.prompts[0];
    }
    async function expectOneRefund() {
      for (const tab of tabs) await expect(strip(tab)).toContainText(REFUNDED);
      await expect.poll(() => returned.length).toBe(1);
      await tabs[1].reload();
      await expect(button(tabs[1], "Request return")).toBeVisible();
      expect([wallet.prompts.length, returned.length]).toEqual([1, 1]);
      expect(await token.read("balanceOf", [evm.buyer])).toBe(parseEther("1"));
    }
    await use({ tabs, prompt, expectOneRefund, wallet });
  },
});

async function fillIn(tab: Page) {
  await button(tab, "Request return").click();
  await tab.getByLabel("Quantity").fill("1");
  await expect(tab.getByRole("dialog")).toContainText("0.5 ETH");
  await expect(button(tab, "Confirm return")).toBeEnabled();
}

test("two tabs that confirm at once wait for one lock, and ask the wallet once", async ({ shop }) => {
  const { tabs } = shop;
  for (const tab of tabs) await fillIn(tab);
  await tabs[0].evaluate(
    () =>
      void navigator.locks.request(
        "refundkit:returns",
        () => new Promise((release) => Object.assign(window, { release })),
      ),
  );
  for (const tab of tabs) await button(tab, "Confirm return").click();
  await expect.poll(() => tabs[0].evaluate(async () => (await navigator.locks.query()).pending.length)).toBe(2);
  expect(shop.wallet.prompts).toEqual([]);

  await tabs[0].evaluate(() => window.release());
  const prompt = await shop.prompt();
  await expect.poll(() => tabs[0].evaluate(() => navigator.locks.query())).toEqual({ held: [], pending: [] });
  await prompt.approve();
  await shop.expectOneRefund();
});

test("a prompt in one tab shows in the other, and so does its refusal", async ({ shop: { tabs, prompt } }) => {
  await fillIn(tabs[0]);
  await button(tabs[0], "Confirm return").click();
  await expect(strip(tabs[1])).toContainText("Approve the return in your wallet.");
  (await prompt()).fail(DECLINED);
  for (const tab of tabs) await expect(button(tab, "Request return")).toBeVisible();
  expect(await tabs[1].evaluate(() => localStorage.length)).toBe(0);
});

test("an approval after a reload with the prompt open is found on the chain", async ({ shop }) => {
  const [tab] = shop.tabs;
  await fillIn(tab);
  await button(tab, "Confirm return").click();
  const { send } = await shop.prompt();
  await tab.reload();
  await expect(strip(tab)).toContainText("may still go through");
  await expect(button(tab, "Request return")).toHaveCount(0);
  await send();
  await shop.expectOneRefund();
});
