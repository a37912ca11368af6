import { createRefundStore } from "refundkit/core";
import { evmSource } from "refundkit/evm";
import { parseEther, zeroAddress } from "viem";
import { expect, onTestFinished, vi } from "vitest";
import type { TestChain } from "../../support/evm";
import { startNode } from "../../support/evm-node";
import { PRICE, WINDOW } from "../../support/evm-shop";
import { memoryStorage } from "../../support/storage";
import { scriptedWallet } from "../../support/wallet";
import { movableDate, stubPage, wake } from "../../support/wallet-page";

export const MINUTE = 60_000;
export const COMPLETED = { status: "pending", step: "completed", paid: { value: PRICE } };
export const linkTo = (hash) => `https://explorer.test/tx/${hash}`;
export const soon = (assertion) => vi.waitFor(assertion, { interval: 10, timeout: 15_000 });

/** A buyer at a shop, behind a node whose `quirk` can change. From here on, blocks are mined only when the test says. */
export async function visit(evm: TestChain, item, { account = evm.buyer, quirk = undefined, ...options } = {}) {
  const page = stubPage();
  const node = await startNode(evm, (call, forward) => shop.quirk?.(call, forward));
  const wallet = scriptedWallet(evm, account);
  wallet.install();
  await holdBlocks(evm);
  let checks = 0;

  function open(more?) {
    const source = evmSource({ clients: [node.client], ...options });
    const store = createRefundStore({
      source: { ...source, check: (...asked) => source.check(...asked).finally(() => checks++) },
      wallet: wallet.client(),
      storage: shop.storage,
      onEvent: (event) => shop.events.push(event),
      onReturned: (completed) => shop.returned.push(completed),
      ...more,
    });
    store.watch(item).subscribe(() => {});
    onTestFinished(store.destroy);
    return store;
  }

  const shop = {
    quirk,
    page,
    node,
    wallet,
    open,
    skip: movableDate(),
    storage: memoryStorage(),
    events: [],
    returned: [],
    store: undefined,
    state: () => shop.store.watch(item).getSnapshot().state,
    steps: () => shop.events.filter(({ type }) => type === "step").map(({ step }) => step),
    reload(more?) {
      shop.store.destroy();
      shop.store = open(more);
    },
    /** Confirms a return, without waiting for it. */
    async request(quantity?: bigint, of = item) {
      const plan = await shop.store.preview([{ item: of, quantity }]);
      return { ending: shop.store.requestReturn(plan, { acknowledged: true }).then(([ending]) => ending) };
    },
    /** Confirms a return, and gives the wallet's prompt once it is open. */
    async ask(quantity?: bigint, of = item) {
      const count = wallet.prompts.length;
      const request = await shop.request(quantity, of);
      await soon(() => expect(wallet.prompts).toHaveLength(count + 1));
      return Object.assign(wallet.prompts[count], request);
    },
    /** Takes a return as far as the mempool. */
    async submit(quantity?: bigint) {
      const prompt = await shop.ask(quantity);
      await prompt.approve();
      await shop.shows({ step: "submitted" });
      return prompt;
    },
    shows: (expected, read = shop.state) => until(() => expect(read()).toMatchObject(expected)),
    lists: (expected) => shop.shows(expected, () => shop.store.returns()),
    /** Lets the store check several times, and expects no change. */
    async stays(expected, times = 3) {
      const enough = checks + times + 1;
      await until(() => expect(checks).toBeGreaterThanOrEqual(enough));
      expect(shop.state()).toMatchObject(expected);
    },
  };
  shop.store = open();
  return shop;
}

export function until(assertion) {
  return vi.waitFor(() => (wake(), assertion()), { interval: 40, timeout: 15_000 });
}

export async function holdBlocks(evm: TestChain) {
  await evm.test.setAutomine(false);
  onTestFinished(async () => {
    await evm.client.request({ method: "anvil_dropAllTransactions", params: [] });
    await evm.test.setAutomine(true);
  });
}

/** Mines someone else's transaction while blocks are held. */
export async function meanwhile(evm: TestChain, action) {
  await evm.test.setAutomine(true);
  await action();
  await evm.test.setAutomine(false);
}

/** Replaces the last blocks with empty ones, and forgets their transactions. */
export function reorg(evm: TestChain, depth = 1) {
  return evm.client.request({ method: "anvil_reorg", params: [depth, []] });
}

export const LOT = parseEther("10");

/** Four lots of a fungible token, each of which refunds `PRICE`. */
export async function sellLots(evm: TestChain) {
  const token = await evm.deploy("TimedToken", [zeroAddress, PRICE / 10n, WINDOW]);
  await token.write("buy", [4n * LOT], { from: evm.buyer, value: 4n * PRICE });
  return { token, item: token.item() };
}
