import { parseEther, zeroAddress } from "viem";
import { expect, vi } from "vitest";
import type { TestChain } from "../../support/evm";
import { PRICE, WINDOW, watchIncome } from "../../support/evm-shop";
import { sellShape, sellUnlockKey, sellWithDesk } from "../../support/shapes";

/** Seconds that a node which cannot skip ahead gets through quickly. */
const SHORT_WAIT = 30;

/** Each sells something to `evm.buyer`, and says which transactions its return takes and what it should pay. */
export const shapes = {
  "an Unlock key": async (evm) => ({
    ...(await sellUnlockKey(evm)),
    pays: [(PRICE * 89n) / 100n, (PRICE * 90n) / 100n],
  }),
  "a ticket": (evm) => sellShape(evm, "Ticket"),
  async "a presale's share"(evm) {
    const sale = await evm.deploy("Presale", [zeroAddress, 10n * PRICE, SHORT_WAIT]);
    await sale.write("contribute", [PRICE], { from: evm.buyer, value: PRICE });
    await evm.travel(SHORT_WAIT + 1);
    return { item: sale.item() };
  },
  "an NFT at a second contract": async (evm) => ({
    ...(await sellWithDesk(evm, "erc721")),
    actions: ["approve", "return"],
  }),
  "tokens at a second contract": async (evm) => ({
    ...(await sellWithDesk(evm, "erc20")),
    quantity: parseEther("1"),
    actions: ["approve", "return"],
  }),
  async "an edition at a second contract"(evm) {
    const sold = await sellWithDesk(evm, "erc1155");
    const afterwards = async () =>
      expect(await sold.token.read("isApprovedForAll", [evm.buyer, sold.desk.address])).toBe(false);
    return { ...sold, quantity: 1n, actions: ["approve", "return", "revoke"], afterwards };
  },
  "an NFT for a credit": async (evm) => ({
    ...(await sellShape(evm, "CreditNft", { more: [WINDOW] })),
    actions: ["return", "claim"],
  }),
  "an NFT that is paid for later": async (evm) => ({
    ...(await sellShape(evm, "RequestNft", { more: [SHORT_WAIT, true] })),
    actions: ["return", "claim"],
    isLater: true,
  }),
};

/** Takes a shape's return to its end, and holds what the store says against the buyer's balance. */
export async function expectPaidReturn(evm: TestChain, store, sold): Promise<void> {
  const { item, quantity, actions, isLater, pays: [least, most] = [PRICE, PRICE] } = sold;
  const plan = await store.preview([{ item, quantity }]);
  expect(plan).toMatchObject({ refused: [], warnings: [], calls: [{ payout: { symbol: "ETH" } }] });
  expect(plan.calls[0].actions).toEqual(actions);
  const income = await watchIncome(evm, evm.buyer);
  await store.requestReturn(plan);

  if (isLater) {
    expect([store.returns()[0].state.step, await income()]).toEqual(["waiting", 0n]);
    await evm.travel(SHORT_WAIT + 1);
    await vi.waitFor(async () => expect((await store.load([item]))[0].state.step).toBe("claimable"), 20_000);
    await store.claim(item);
  }
  const received = await income();
  expect(store.returns()).toMatchObject([{ state: { step: "completed" }, paid: { value: received } }]);
  expect(received).toBeGreaterThanOrEqual(least);
  expect(received).toBeLessThanOrEqual(most);
  await sold.afterwards?.();
}
