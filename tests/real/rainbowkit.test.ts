import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build, preview } from "vite";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { aliases } from "../../scripts/aliases.mjs";
import { launchOptions } from "../../scripts/browser.mjs";
import { root } from "../../scripts/commands.mjs";
import { eventually, returnAndGetPaid } from "../package/returning";
import { chainForFile, sellNft } from "../support/evm-shop";
import { injectWallet } from "../support/injected-wallet";

const evm = chainForFile();
let server, browser;

beforeAll(async () => {
  const config = {
    configFile: false,
    logLevel: "error",
    root: join(import.meta.dirname, "rainbowkit"),
    // The library's source must get the page's own copies.
    resolve: { alias: aliases, dedupe: ["react", "react-dom", "viem", "wagmi"] },
    build: { outDir: join(root, ".cache/rainbowkit"), emptyOutDir: true, minify: false },
    preview: { host: "127.0.0.1", port: 0 },
  };
  await build(config);
  [server, browser] = await Promise.all([preview(config), chromium.launch(launchOptions())]);
});
afterAll(() => Promise.all([server?.close(), browser?.close()]));

/** Connects from our button, through RainbowKit's dialog. */
async function connect({ wallet = {}, paymasters = undefined } = {}) {
  const { sale } = await sellNft(evm, "TimedNft");
  const page = await browser.newPage();
  const faults = [];
  const block = (route) => (faults.push(route.request?.().url() ?? route.url()), route.abort?.());
  const isOutside = ({ hostname }) => hostname !== "127.0.0.1";
  await Promise.all([page.route(isOutside, block), page.routeWebSocket(isOutside, block)]);
  page.on("pageerror", (error) => faults.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });

  await page.addInitScript(injectWallet, { url: evm.url, account: evm.buyer, ...wallet });
  const setup = JSON.stringify({ chain: evm.chain, item: sale.item(1), paymasters });
  await page.goto(`${server.resolvedUrls.local[0]}?${new URLSearchParams({ setup })}`);
  await page.getByRole("button", { name: /^Connect wallet/ }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Browser Wallet" }).click();
  return page;
}

it("connects from our button, returns, and is paid", async () => {
  await returnAndGetPaid(await connect(), evm);
});

it("does so from a wallet that is on another chain and lacks this one", async () => {
  const page = await connect({ wallet: { chainId: 1, knownChains: [1] } });
  await returnAndGetPaid(page, evm);
  expect(await page.evaluate(() => window.ethereum.asked)).toContain("wallet_addEthereumChain");
});

it("says in the dialog that a paymaster may cover the fee", async () => {
  const page = await connect({ paymasters: { [evm.chain.id]: { url: `${evm.url}/paymaster` } } });
  await page.getByRole("button", { name: "Request return" }).click();
  await eventually(page.locator("[data-refund=modal]")).toContainText(/may be covered/i);
});
