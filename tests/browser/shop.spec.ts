import { expect } from "@playwright/test";
import { parseEther } from "viem";
import { DAY } from "../support/evm";
import { watchIncome } from "../support/evm-shop";
import { button, part, test } from "./shop-fixture";

const dateOf = (seconds: bigint) =>
  new Date(Number(seconds) * 1000).toLocaleDateString("en-US", { dateStyle: "medium", timeZone: "UTC" });

test("a visitor sees the terms, buys, returns and is paid the price", async ({ page, shop }) => {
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
  const returns = page.locator(".returns > li");
  await expect(returns).toHaveText([/Dune #1.*You were refunded 0\.5 ETH/]);
  await shop.become("Bob");
  await expect(returns).toHaveCount(0);
});

test("the button turns into Final sale, with its date, as the chain passes the deadline", async ({ shop }) => {
  const date = dateOf(await shop.contracts.Dune.read("refundDeadlineOf", [4n]));
  await shop.become("Alice");
  const panel = await shop.owned("Dune #4");
  await expect(button(panel, "Request return")).toBeVisible();

  // Behind the page's back: refundkit has to notice by itself.
  await shop.evm.travel(12 * DAY);
  await expect(part(panel, "button")).toHaveText(`Final sale Returns closed ${date}`);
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
  for (const name of ["Dune #1", "Mint", "My items", "Market"]) {
    await shop.visit(name);
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await expect(part(page, "badge").first()).toHaveAttribute("data-status", "open");
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(320);
  }
});
