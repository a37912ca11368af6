import { expect } from "@playwright/test";
import { parseEther, parseUnits, toFunctionSelector } from "viem";
import { watchIncome } from "../support/evm-shop";
import { button, part, test } from "./shop-fixture";

test("the mint page states the terms before there is anything to read", async ({ page, shop }) => {
  await shop.visit("Mint");
  await expect(part(page, "badge")).toHaveText([
    "Refundable for 14 days",
    "Final sale",
    "Refundable for 30 days",
    "Refundable for 7 days",
  ]);
  await shop.become("Alice");
  await button(shop.card("Spice"), "Buy 100").click();
  await expect(shop.dialog).toContainText("You can return this item for 7 days after you buy it.");
});

test("part of a fungible token goes back, and then the rest with Max", async ({ shop }) => {
  const { evm, dialog } = shop;
  await shop.become("Alice");
  await shop.visit("Mint");
  await shop.buy("Spice");
  const panel = await shop.owned("Spice");
  const received = await watchIncome(evm, evm.buyer);
  const quantity = dialog.getByLabel("Quantity");

  await button(panel, "Request return").click();
  await quantity.fill("101");
  await expect(dialog).toContainText("The most is 100 SPICE.");
  await expect(button(dialog, "Confirm return")).toBeDisabled();
  await quantity.fill("25");
  await expect(dialog).toContainText(/You receive\s*0\.05 ETH/);
  await button(dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 0.05 ETH.");
  expect(await received()).toBe(parseEther("0.05"));

  await button(panel, "Request return").click();
  await quantity.fill("1");
  await button(dialog, "Max").click();
  await expect(quantity).toHaveValue("75");
  await button(dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 0.15 ETH.");
  expect(await received()).toBe(parseEther("0.2"));
  expect(await shop.contracts.Spice.read("balanceOf", [evm.buyer])).toBe(0n);
});

test("what was paid for in an ERC-20 is refunded in it", async ({ shop }) => {
  await shop.become("Alice");
  await shop.visit("Mint");
  await shop.buy("Lagoon");
  const panel = await shop.owned("Lagoon #1");
  const received = await watchIncome(shop.evm, shop.evm.buyer, shop.coin);
  await button(panel, "Request return").click();
  await expect(shop.dialog).toContainText(/You receive\s*120 USDX/);
  await button(shop.dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 120 USDX.");
  expect(await received()).toBe(parseUnits("120", 6));
});

test("one dialog takes several items, totals each currency and says why one stays", async ({ page, shop }) => {
  const { evm, dialog } = shop;
  await shop.become("Alice");
  await shop.buy("Mesa #1");
  await shop.visit("Mint");
  await shop.buy("Lagoon");
  await shop.visit("My returns");
  for (const name of ["Dune #4", "Mesa #1", "Lagoon #1"]) await page.getByLabel(`Select ${name}`).check();
  await expect(shop.panel("Glacier #1")).toContainText("locked");
  await expect(page.getByLabel("Select Glacier #1")).toBeHidden();
  const [ether, coins] = await Promise.all([watchIncome(evm, evm.buyer), watchIncome(evm, evm.buyer, shop.coin)]);

  await page.getByRole("button", { name: /Return selected/ }).click();
  await expect(dialog).toContainText(/You receive.*0\.75 ETH.*120 USDX/);
  await button(dialog, "Confirm return").click();
  await expect(part(page, "strip").filter({ hasText: "You were refunded" })).toHaveCount(3);
  expect([await ether(), await coins()]).toEqual([parseEther("0.75"), parseUnits("120", 6)]);
  expect(await shop.contracts.Glacier.read("ownerOf", [1n])).toBe(evm.buyer);
});

test("a contract that pays less needs an acknowledgement, and pays what was shown", async ({ shop }) => {
  const { evm, dialog } = shop;
  await shop.become("Alice");
  const panel = await shop.owned("Quicksand #1");
  const received = await watchIncome(evm, evm.buyer);
  await button(panel, "Request return").click();
  await expect(dialog).toContainText("This return pays less than the seller lists.");
  await expect(dialog).toContainText(/You receive\s*0\.2 ETH/);
  await expect(button(dialog, "Confirm return")).toBeDisabled();
  await dialog.getByRole("checkbox").check();
  await button(dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 0.2 ETH.");
  expect(await received()).toBe(parseEther("0.2"));
});

test("a contract that pays nothing warns a buyer, and offers its holder no return", async ({ shop }) => {
  await button(shop.card("Mirage #1"), "Buy").click();
  await expect(shop.dialog).toContainText("a return of this item would not have been paid.");
  await button(shop.dialog, "Cancel").click();

  await shop.become("Alice");
  const request = button(await shop.owned("Mirage #2"), "Can’t be returned");
  await expect(request).toHaveAccessibleDescription("The seller can’t pay this refund right now.");
  await expect(request).toBeDisabled();
  await request.press("Enter");
  await expect(shop.dialog).toBeHidden();
});

test("a locked token says so in its badge and its button, and can be returned once unlocked", async ({
  page,
  shop,
}) => {
  await shop.become("Alice");
  const panel = await shop.owned("Glacier #1");
  await expect(button(panel, "Can’t be returned")).toHaveAccessibleDescription(/locked or paused/);
  await expect(button(panel, "Request return")).toBeHidden();
  await expect(part(panel, "badge")).toHaveText(/^Can’t be returned right now.*Locked$/);
  await expect(part(panel, "countdown")).toBeHidden();

  await shop.contracts.Glacier.write("setLock", [toFunctionSelector("none()"), false]);
  // The shop refreshes after its own actions. Left alone, a refusal is tried again at the next poll.
  await button(page, "+1 hour").click();
  await expect(button(panel, "Request return")).toBeEnabled();
  await expect(part(panel, "badge")).toContainText("Return by");
});

test("every card agrees with what a return would do, with no wallet", async ({ page, shop }) => {
  await shop.become("Alice");
  for (const name of ["Quicksand #1", "Glacier #1"]) {
    const panel = await shop.owned(name);
    await button(panel, "Sell").click();
    await panel.getByRole("button", { name: /^List for/ }).click();
    await expect(button(panel, "Stop selling")).toBeVisible();
  }
  await shop.become("No wallet");
  await shop.visit("Market");

  const cards = {
    "Dune #3": [/^Refundable until/, "A return pays you 0.5 ETH"],
    "Fjord #1": [/^Final sale$/, "doesn’t pass to you"],
    "Mirage #1": [/^Can’t be returned right now$/, ""],
    "Quicksand #1": [/Pays only 0\.2 ETH$/, "A return pays you 0.2 ETH"],
    "Glacier #1": [/Locked$/, "Locked"],
  } as const;
  for (const [name, [badge, line]] of Object.entries(cards)) {
    await shop.card(name).scrollIntoViewIfNeeded();
    await expect(part(shop.card(name), "badge")).toHaveText(badge);
    await expect(shop.card(name)).toContainText(line);
  }

  await button(shop.card("Quicksand #1"), "Buy").click();
  await expect(shop.dialog).toContainText("A return would pay you 0.2 ETH");
  await expect(shop.dialog).not.toContainText("original");
  await button(shop.dialog, "Cancel").click();

  await page.getByLabel("Refundable only").check();
  await expect(shop.card("Dune #3")).toBeVisible();
  for (const name of ["Mirage #1", "Fjord #1", "Glacier #1"]) await expect(shop.card(name)).toBeHidden();
});

test("the mint page warns when the escrow is empty", async ({ shop }) => {
  await shop.evm.test.setBalance({ address: shop.contracts.Dune.address, value: 0n });
  await shop.visit("Mint");
  await button(shop.card("Dune"), "Mint").click();
  await expect(shop.dialog).toContainText("would not have been paid");
});

test("a resale says whether the right comes with it, and refunds the original amount", async ({ shop }) => {
  await expect(part(shop.card("Fjord #1"), "resale-note")).toContainText("doesn’t pass to you");
  await expect(part(shop.card("Dune #3"), "resale-note")).toHaveText("A return pays you 0.5 ETH");
  await shop.become("Alice");
  const received = await watchIncome(shop.evm, shop.evm.buyer);
  await shop.buy("Dune #3");
  await shop.buy("Fjord #1");
  await expect(button(await shop.owned("Fjord #1"), "Can’t be returned")).toHaveAccessibleDescription(/isn’t eligible/);

  const panel = await shop.owned("Dune #3");
  await button(panel, "Request return").click();
  await button(shop.dialog, "Confirm return").click();
  await expect(part(panel, "strip")).toContainText("You were refunded 0.5 ETH.");
  expect(await received()).toBe(parseEther("0.5") - parseEther("0.8") - parseEther("0.45"));
});

test("a seller is told what selling gives up, and can list, unlist and give away", async ({ shop }) => {
  await shop.become("Alice");
  const panel = await shop.owned("Dune #4");
  await button(panel, "Sell").click();
  await expect(part(panel, "resale-note")).toContainText("your right to return this item passes to the buyer");
  await button(panel, "List for 0.75 ETH").click();
  await button(panel, "Stop selling").click();
  await button(panel, "Give to Bob").click();
  await button(panel, "Yes, give it away").click();
  await expect(panel).toBeHidden();
  await shop.become("Bob");
  await expect(button(await shop.owned("Dune #4"), "Request return")).toBeEnabled();
});

test("a transfer made elsewhere corrects the open page", async ({ page, shop }) => {
  const { buyer: alice, other: bob } = shop.evm;
  await shop.become("Bob");
  await shop.visit("Dune #3");
  const panel = shop.panel("Dune #3");
  await expect(button(panel, "Request return")).toBeEnabled();

  await shop.contracts.Dune.write("transferFrom", [bob, alice, 3n], { from: bob });
  await expect(part(page, "badge")).toContainText("Refundable until");
  await expect(button(page, "Request return")).toBeHidden();
  await shop.become("Alice");
  await expect(button(panel, "Request return")).toBeEnabled();
});
