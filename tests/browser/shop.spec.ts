import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { parseEther } from "viem";
import { compile } from "../../scripts/solidity.mjs";
import { DAY } from "../support/evm";
import { watchIncome } from "../support/evm-shop";
import { button, part, test } from "./shop-fixture";

const dateOf = (seconds: bigint) =>
  new Date(Number(seconds) * 1000).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });

test("a visitor sees the terms, buys, returns, is paid, and finds the receipt in another browser", async ({
  browser,
  page,
  shop,
}) => {
  const { evm, contracts, dialog } = shop;
  const date = dateOf(await contracts.Dune.read("refundDeadlineOf", [1n]));
  await expect(page.getByLabel("Account")).toHaveValue("");
  await expect(part(shop.card("Dune #1"), "badge")).toHaveText(`Refundable until ${date}`);
  await expect(part(shop.card("Basalt #1"), "badge")).toHaveText("Final sale");

  await shop.become("Alice");
  const spent = await watchIncome(evm, evm.buyer);
  await button(shop.card("Dune #1"), "Buy").click();
  await expect(dialog).toContainText("can return this item until");
  await button(dialog, "Confirm purchase").click();
  await expect(page.getByText("Dune #1 is yours.")).toBeVisible();
  expect(await spent()).toBe(-parseEther("0.5"));

  const panel = await shop.owned("Dune #1");
  await expect(part(panel, "badge")).toHaveText(`Return by ${date}`);
  const received = await watchIncome(evm, evm.buyer);
  await button(panel, "Request return").click();
  await expect(dialog).toContainText(/You receive\s*0\.5 ETH/);
  await button(dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 0.5 ETH.");
  expect(await received()).toBe(parseEther("0.5"));
  await expect(contracts.Dune.read("ownerOf", [1n])).rejects.toThrow("ERC721NonexistentToken");

  await button(panel, "Dismiss").click();
  await expect(panel).toBeHidden();
  await shop.visit("My returns");
  await expect(part(page, "receipt")).toHaveText([/Dune #1.*Refund agreed0\.5 ETHRefund paid0\.5 ETH/]);
  await shop.become("Bob");
  await expect(page.getByText("You haven’t returned anything yet.")).toBeVisible();

  const elsewhere = await browser.newPage();
  await elsewhere.addInitScript(() => (window.print = () => {}));
  await elsewhere.goto(page.url());
  await elsewhere.getByLabel("Account").selectOption("Alice");
  const [hash] = (await evm.client.getBlock()).transactions;
  const receipt = part(elsewhere, "receipt");
  await expect(receipt).toHaveText([new RegExp(`Dune #1.*Refund paid0\\.5 ETHNetwork fee.*${hash}`)]);

  const saving = elsewhere.waitForEvent("download");
  await receipt.getByRole("link", { name: "Save" }).click();
  expect(readFileSync(await (await saving).path(), "utf8")).toContain(`Transaction: ${hash}`);
  await button(receipt, "Print").click();
  await elsewhere.emulateMedia({ media: "print" });
  expect(await elsewhere.locator("body").innerText()).toMatch(new RegExp(`^Return receipt\\s+Dune #1.*${hash}$`, "s"));
  await elsewhere.close();
});

test("the button turns into Final sale, with its date, as the chain passes the deadline", async ({ shop }) => {
  const date = dateOf(await shop.contracts.Dune.read("refundDeadlineOf", [4n]));
  await shop.become("Alice");
  const panel = await shop.owned("Dune #4");
  await expect(button(panel, "Request return")).toBeVisible();

  // Behind the page's back: refundkit has to notice by itself.
  await shop.evm.travel(12 * DAY);
  await expect(part(panel, "button")).toHaveText(`Final sale · Returns closed ${date}`);
  await expect(button(panel, "Request return")).toBeHidden();
  await expect(part(panel, "countdown")).toBeHidden();
});

test("skipping a day closes the window that was in its last, and the filter drops it", async ({ page, shop }) => {
  await page.getByLabel("Refundable only").check();
  await expect(shop.card("Dusk #1")).toBeVisible();
  await expect(shop.card("Basalt #1")).toBeHidden();

  await button(page, "+1 day").click();
  await expect(shop.card("Dusk #1")).toBeHidden();
  await expect(part(shop.card("Mesa #1"), "badge")).toContainText("Refundable until about");
  await page.getByLabel("Refundable only").uncheck();
  await expect(shop.card("Dusk #1")).toHaveAttribute("data-status", "expired");
});

test("no page scrolls sideways at 320 px", async ({ page, shop }) => {
  await page.setViewportSize({ width: 320, height: 640 });
  await shop.become("Alice");
  for (const name of ["Dune #1", "Mint", "My items", "My returns", "Market"]) {
    await shop.visit(name);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await expect(part(page, "badge").first()).toHaveAttribute("data-status", "open");
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(320);
  }
});

test("a checkout asks for a wallet first, and says why a listing cannot be bought", async ({ page, shop }) => {
  const { evm, catalog, contracts, dialog } = shop;
  const market = evm.at(compile("scripts/shop/Market.sol").Market.abi, catalog.market);
  await contracts.Dune.write("approve", [catalog.market, 4n], { from: evm.buyer });
  await market.write("list", [contracts.Dune.address, 4n, 1n], { from: evm.buyer });
  const head = await evm.client.getBlockNumber();

  await button(shop.card("Dune #4"), "Buy").focus();
  await expect(button(shop.card("Dune #4"), "Buy")).toHaveCSS("outline-style", "solid");
  await page.keyboard.press("Enter");
  await button(dialog, "Connect wallet").click();
  await expect(dialog).toContainText("This is your own listing.");
  await button(dialog, "Cancel").click();
  expect(await evm.client.getBlockNumber()).toBe(head);

  await button(shop.card("Dune #1"), "Buy").click();
  await market.write("buy", [contracts.Dune.address, 1n], { from: evm.other, value: parseEther("0.5") });
  await expect(dialog).toContainText("This item has just been sold");
});

test("a gift is confirmed first, an item's page starts at its top, and an outage's notice clears", async ({
  page,
  shop,
}) => {
  await page.setViewportSize({ width: 400, height: 500 });
  await shop.visit("Basalt #1");
  await expect(page.getByText("This item can’t be returned.")).toHaveCount(1);
  expect(await page.evaluate(() => scrollY)).toBe(0);

  await shop.become("Alice");
  const panel = await shop.owned("Dune #4");
  const head = await shop.evm.client.getBlockNumber();
  await button(panel, "Give to Bob").dblclick();
  await button(panel, "Yes, give it away").dblclick();
  await expect(page.getByText("Bob now has Dune #4.")).toBeVisible();
  await expect(panel).toBeHidden();
  expect(await shop.evm.client.getBlockNumber()).toBe(head + 1n);

  await page.route(shop.catalog.rpcUrl, (route) =>
    route.fulfill({ json: [], headers: { "access-control-allow-origin": "*" } }),
  );
  await expect(page.getByText("The local chain is not answering.")).toBeVisible();
  await page.unroute(shop.catalog.rpcUrl);
  await expect(page.getByText("The local chain is not answering.")).toBeHidden();
});
