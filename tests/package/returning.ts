import { expect as expectInPage, type Page } from "@playwright/test";
import { expect } from "vitest";
import type { TestChain } from "../support/evm";
import { PRICE, watchIncome } from "../support/evm-shop";

export const eventually = expectInPage.configure({ timeout: 30_000 });

/** Clicks through a whole return, and holds the chain to one transaction that pays the price. */
export async function returnAndGetPaid(page: Page, evm: TestChain): Promise<void> {
  const received = await watchIncome(evm, evm.buyer);
  const sent = () => evm.client.getTransactionCount({ address: evm.buyer });
  const before = await sent();
  await page.getByRole("button", { name: "Request return" }).click();
  await page.getByRole("button", { name: "Confirm return" }).click();
  await eventually(page.locator("[data-refund=strip]")).toContainText("You were refunded 0.5 ETH.");
  expect(await received()).toBe(PRICE);
  expect(await sent()).toBe(before + 1);
}
