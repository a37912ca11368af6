import { describeRefund, describeResale, isRefundable, isSettled } from "refundkit/core";
import { toFunctionSelector } from "viem";
import { describe, expect, it, vi } from "vitest";
import { startNode } from "../support/evm-node";
import { behave, chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";
import { lagging, when } from "../support/proxy-faults";

const evm = chainForFile();

/** All the words of an item in view, once it has been checked. */
async function inView(item, { sale = undefined, account = null, store = openShop(evm, { account }).store } = {}) {
  await store.load([]);
  const watcher = store.watch(item, { sale });
  watcher.subscribe(() => {});
  watcher.check({ button: !!account });
  await vi.waitUntil(() => isSettled(watcher.getSnapshot()), { interval: 10, timeout: 20_000 });
  const result = watcher.getSnapshot();
  const text = describeRefund(result);
  const sentences = [...text.terms, ...(sale === "resale" ? describeResale(result.state) : [])].join(" ");
  return { ...text, sentences, refundable: isRefundable(result), state: result.state };
}

async function tricky(behaviour) {
  const sold = await sellNft(evm, "TrickyNft");
  await behave(sold.sale, behaviour);
  return sold;
}

describe("with no wallet", () => {
  it.each([undefined, "primary", "resale"])(
    "an item that pays nothing is not refundable, on sale as %s",
    async (sale) => {
      expect(await inView((await tricky("PaysNothing")).item, { sale })).toMatchObject({
        badge: { label: "Can’t be returned right now" },
        sentences: expect.stringContaining("would not have been paid"),
        countdown: undefined,
        refundable: false,
      });
    },
  );

  it("a right that stays with the first buyer makes a resale final", async () => {
    const { item } = await tricky("OnlyForTheBuyer");
    expect((await inView(item)).refundable).toBe(true);
    expect(await inView(item, { sale: "resale" })).toMatchObject({
      badge: { label: "Final sale" },
      sentences: expect.stringContaining("This resale is final"),
    });
  });

  it("a lock is mentioned", async () => {
    const { sale, item } = await sellNft(evm, "LockableNft");
    await sale.write("setLock", [toFunctionSelector("locked(uint256)"), true]);
    expect(await inView(item, { sale: "resale" })).toMatchObject({
      badge: { detail: "Locked" },
      sentences: expect.stringContaining("locked"),
    });
  });

  it("a refund of a fifth is given as that, in the currency that was measured", async () => {
    const { badge, sentences } = await inView((await tricky("PaysAFifth")).item, { sale: "resale" });
    expect(badge.detail).toBe("Pays only 0.1 ETH");
    expect(sentences).toMatch(/paid only 0.1 ETH. The seller lists 0.5 ETH.*would pay you 0.1 ETH/);
    expect(sentences).not.toContain("original");
  });

  it("a holder that the contract refuses does not cost the next owner their badge", async () => {
    const { sale, item } = await tricky("PaysWithLittleGas");
    const vault = await evm.deploy("Coin", ["VAULT", 18]);
    await sale.write("transferFrom", [evm.buyer, vault.address, 1n], { from: evm.buyer });
    expect(await inView(item)).toMatchObject({ refundable: true, state: { payout: { value: PRICE } } });
  });

  it("a mint page tries a token that was sold lately, and says so when there is none", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    const mint = (contract) => inView({ ...contract.item(), terms: { days: 14 } }, { sale: "primary" });
    expect(await mint(sale)).toMatchObject({ badge: { label: "Refundable for 14 days" }, state: { check: "checked" } });
    await evm.test.setBalance({ address: sale.address, value: 0n });
    expect(await mint(sale)).toMatchObject({
      refundable: false,
      sentences: expect.stringContaining("not have been paid"),
    });
    const unsold = await evm.deploy("TimedNft", [`0x${"0".repeat(40)}`, PRICE, 86_400]);
    expect((await mint(unsold)).sentences).toContain("couldn’t check");
  });

  it("`terms` that promise a refund on a plain token are not believed", async () => {
    const coin = await evm.deploy("Coin", ["PLAIN", 18]);
    const { status, error } = await openShop(evm).look({ ...coin.item(), terms: { days: 14 } });
    expect([status, error.message]).toEqual(["unavailable", expect.stringContaining("refundContract")]);
  });
});

it("shows a holder who would not be paid no green badge and no countdown", async () => {
  expect(await inView((await tricky("PaysNothing")).item, { account: evm.buyer })).toMatchObject({
    badge: { tone: "waiting" },
    countdown: undefined,
    button: { kind: "blocked" },
  });
});

it("gives no button on the word of a node that is behind the blocks seen", async () => {
  const { sale, item } = await tricky("Honest");
  await behave(sale, "PaysNothing");
  let isBehind = false;
  const { client } = await startNode(
    evm,
    when(() => isBehind, lagging(1)),
  );
  const { store } = openShop(evm, { client });
  await store.load([item]);
  isBehind = true;
  expect((await inView(item, { account: evm.buyer, store })).button.kind).not.toBe("request");
});

it.each([
  ["", 0],
  [", though its clock had been moved on", 5 * 86_400],
])("forgets a return when the chain is reset%s", async (_, skipped) => {
  const start = await evm.test.snapshot();
  const { store, giveBack, look } = openShop(evm);
  const { item } = await sellNft(evm, "TimedNft");
  await look(item);
  await evm.travel(skipped);
  await evm.mine(5);
  await giveBack([{ item }]);

  await evm.test.revert({ id: start });
  // A block's time counts whole seconds.
  const second = Math.ceil(Date.now() / 1000);
  await vi.waitUntil(() => Date.now() > second * 1000, { timeout: 5_000 });
  await evm.test.setNextBlockTimestamp({ timestamp: BigInt(second) });
  expect((await sellNft(evm, "TimedNft")).item).toEqual(item);
  await store.refresh(item);
  const { badge, button, strip } = await inView(item, { account: evm.buyer, store });
  expect([badge.label, button.kind, strip]).toEqual([expect.stringMatching(/^Return by/), "request", undefined]);
});
