import { describeRefund, isRefundable, isSettled } from "refundkit/core";
import { neoSource } from "refundkit/neo";
import { describe, expect, it } from "vitest";
import { bytes, GAS, hash160, integer, invocation } from "./support/chain";
import { startProxy } from "./support/proxy";
import { addressOf, DAY, PRICE, QUANTITY, useShop } from "./support/shop";

const shop = useShop();
const OTHER = Buffer.from("other").toString("hex");

/** The results once each item, in view, has been checked. */
async function inView(store, items, sale?) {
  const watchers = items.map((item) => store.watch(item, { sale }));
  for (const watcher of watchers) {
    watcher.subscribe(() => {});
    watcher.check({ button: false });
  }
  await expect.poll(() => watchers.every((watcher) => isSettled(watcher.getSnapshot()))).toBe(true);
  return watchers.map((watcher) => watcher.getSnapshot());
}

describe("what a visitor is promised", () => {
  it.for([
    ["", "resale", { payout: { value: PRICE }, resale: "transfers" }, /^Refundable until/],
    ["first-buyer", undefined, { payout: { value: PRICE } }, /^Refundable until/],
    ["first-buyer", "resale", { resale: "ends" }, /^Final sale$/],
    ["first-buyer-signs", "resale", { resale: "unknown" }, /^Refundable until/],
    ["not-for-first-buyer", undefined, { payout: { value: PRICE } }, /^Refundable until/],
    ["paused", undefined, { reason: "locked" }, /^Can’t be returned right now Locked$/],
    ["pays-half", "resale", { payout: { value: PRICE / 2n } }, /Pays only 2.5 GAS$/],
    ["bound", "resale", { resale: "unknown", check: "unavailable" }, /^Refundable until/],
  ])("follows a contract with the quirk %j, on sale as %s", async ([quirk, sale, state, words]) => {
    const [result] = await inView(shop.open(), [(await shop.buyPrint({ quirk })).item], sale);
    expect(result.state).toMatchObject(state);
    const { label, detail = "" } = describeRefund(result).badge;
    expect(`${label} ${detail}`.trim()).toMatch(words);
  });

  it("is withdrawn when the escrow is empty, and stands for each item that it could pay alone", async () => {
    const [empty, short] = [await shop.chain.deploy("prints"), await shop.chain.deploy("prints")];
    const sales = [{ contract: empty, escrow: 0n }, { contract: short }, { contract: short, escrow: 0n }];
    const items = [];
    for (const sale of sales) items.push((await shop.buyPrint(sale)).item);
    expect((await inView(shop.open(), items)).map(isRefundable)).toEqual([false, true, true]);
  });

  it("says of a mint that it could not be checked", async () => {
    const item = { chainId: shop.chain.magic, contract: shop.prints, terms: { days: 14 } };
    const [result] = await inView(shop.open(), [item], "primary");
    expect(describeRefund(result).terms.at(-1)).toBe("We couldn’t check whether a return would be paid.");
  });

  it("costs five requests for 60 cards, besides the read", async () => {
    const contract = await shop.chain.deploy("prints");
    const { buyer } = await shop.buyPrint({ contract, escrow: 60n * PRICE });
    const terms = [integer(PRICE), integer(Date.now() + DAY)];
    await shop.chain.run(invocation(contract, "stock", hash160(buyer.hash), integer(1), integer(61), ...terms));
    const tokenIds = Array.from({ length: 60 }, (_, index) => (index + 1).toString(16).padStart(2, "0"));
    const items = tokenIds.map((tokenId) => ({ chainId: shop.chain.magic, contract, tokenId }));
    const proxy = await startProxy(shop.chain.url);
    const store = shop.open(undefined, { source: neoSource({ rpcUrl: proxy.url }) });
    await store.load(items);
    proxy.methods.length = 0;
    expect((await inView(store, items)).map(({ state }) => state.payout.value)).toEqual(items.map(() => PRICE));
    expect(proxy.methods).toHaveLength(5);
  });
});

describe("all that leaves the wallet", () => {
  it.for([
    ["takes-both", "takes-other"],
    ["takes-other", "takes-other"],
    ["takes-other-quietly", "takes-other"],
    ["takes-nothing", "takes-other"],
    ["quiet", undefined],
  ])("is measured for a contract that %s", async ([quirk, reason]) => {
    const { item, buyer } = await shop.buyPrint({ quirk });
    await shop.buyPrint({ buyer, tokenId: OTHER });
    const store = shop.open(buyer);
    expect((await store.preview([{ item }])).refused[0]?.reason).toBe(reason);
    const [trials] = await neoSource({ rpcUrl: shop.chain.url }).dryRun([{ item }], { account: buyer.hash });
    expect(trials.holder.reason).toBe(reason);
  });

  it("includes another contract's coin", async () => {
    const { buyer } = await shop.buyCredits();
    // This quirk takes from the contract whose hash is the token's id.
    const tokenId = Buffer.from(shop.credits.slice(2), "hex").reverse().toString("hex");
    const { item } = await shop.buyPrint({ buyer, tokenId, quirk: "takes-credits" });
    expect((await shop.open(buyer).preview([{ item }])).refused).toMatchObject([{ reason: "takes-other" }]);
  });
});

it("says what quantity a fungible token's sums are for", async () => {
  const { item, buyer } = await shop.buyCredits();
  const [{ state }] = await inView(shop.open(buyer), [item]);
  const sum = { value: PRICE, quantity: { value: QUANTITY } };
  expect(state).toMatchObject({ eligibility: "eligible", quote: sum, payout: sum });
});

it("takes no dry run from a node that is behind a block already seen", async () => {
  const { item, buyer } = await shop.buyPrint();
  const source = neoSource({ rpcUrl: shop.chain.url });
  const context = { account: buyer.hash, height: (await shop.chain.client.getBlockCount()) + 1_000 };
  await expect(source.prepare([{ item }], context)).rejects.toMatchObject({ code: "unreachable" });
  await expect(source.dryRun([{ item }], context)).rejects.toMatchObject({ code: "unreachable" });
});

it("refuses an unreadable item alone", async () => {
  const { item, buyer } = await shop.buyPrint();
  const unreadable = { ...item, contract: addressOf(`0x${"12".repeat(20)}`) };
  expect(await shop.open(buyer).preview([{ item: unreadable }, { item }])).toMatchObject({
    calls: [{ lines: [{ item }] }],
    refused: [{ line: { item: unreadable }, reason: "unreadable" }],
  });
});

it("gives both sums when the seller cuts the refund while the wallet is open", async () => {
  const { item, buyer, deadline, refunded } = await shop.buyPrint();
  const { relay } = buyer;
  buyer.signing = { systemFee: 1e8 };
  const cheaper = [hash160(GAS), integer(PRICE / 5n), integer(deadline), ""];
  buyer.relay = async (transaction) => {
    await shop.chain.run(invocation(shop.prints, "sell", hash160(buyer.hash), bytes(item.tokenId), ...cheaper));
    return relay(transaction);
  };
  const store = shop.open(buyer);
  const [ending] = await store.requestReturn(await store.preview([{ item }]));
  expect(await refunded()).toBe(PRICE / 5n);
  expect(ending).toMatchObject({ step: "completed", paid: { value: PRICE / 5n }, agreed: { value: PRICE } });
});
