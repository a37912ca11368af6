import { encodeFunctionData } from "viem";
import { describe, expect, it } from "vitest";
import { chainForFile, PRICE, sellNft } from "../../support/evm-shop";
import { lagging, pruned, when } from "../../support/proxy-faults";
import { broadcast, DECLINED } from "../../support/wallet";
import { COMPLETED, linkTo, LOT, MINUTE, sellLots, visit } from "./visit";

const evm = chainForFile();
const SLOW_PROMPT = { status: "pending", step: "signing", slow: true };

async function payOthers(count) {
  for (let sent = 0; sent < count; sent++) {
    await broadcast(evm, { from: evm.buyer, to: evm.other });
    await evm.mine(2);
  }
}

describe("a reload with the prompt open", () => {
  it.for([
    ["an archive node", undefined],
    ["a pruned node", pruned(8)],
  ])("finds the approval on %s, among other payments and long after", async ([, quirk]) => {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const { item } = await sellNft(evm, "TimedNft", { coin });
    const shop = await visit(evm, item, { quirk });
    const { send } = await shop.ask();
    shop.reload();
    await payOthers(2);
    await shop.stays(SLOW_PROMPT);

    shop.store.destroy();
    await payOthers(1);
    const hash = await send();
    await evm.mine(200);
    await payOthers(1);
    shop.reload();
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(hash) });
    expect(shop.wallet.prompts).toHaveLength(1);
  });

  it.for([
    ["an archive node", undefined],
    ["a pruned node", pruned(8)],
  ])("finds on %s an approval that reverted", async ([, quirk]) => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = await visit(evm, item, { quirk });
    const { send } = await shop.ask();
    shop.store.destroy();
    await evm.travel(15 * 86_400);
    await evm.mine(40);
    const hash = await send();
    await evm.mine(40);
    shop.reload();
    await shop.shows({ status: "rejected", reason: "expired", explorerUrl: linkTo(hash) });
  });

  it("takes neither a gift nor the new owner's return for the buyer's own", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    const shop = await visit(evm, item);
    const { to, data } = await shop.ask();
    shop.reload();
    const gift = encodeFunctionData({ abi: sale.abi, functionName: "transferFrom", args: [evm.buyer, evm.other, 1n] });
    await broadcast(evm, { from: evm.buyer, to, data: gift });
    await evm.mine();
    await broadcast(evm, { from: evm.other, to, data });
    await evm.mine();
    expect(await evm.balance(sale.address)).toBe(0n);
    await shop.stays(SLOW_PROMPT);
    expect(shop.returned).toEqual([]);
  });
});

describe("an earlier return of the same quantity", () => {
  it("is not taken for this one, though a lagging node dates this one before it", async () => {
    const { item } = await sellLots(evm);
    await evm.mine(2);
    const shop = await visit(evm, item);
    const first = await shop.submit(LOT);
    await evm.mine();
    await first.ending;

    shop.quirk = when(({ method }) => /eth_blockNumber|TransactionCount/.test(method), lagging(1));
    const second = await shop.ask(LOT);
    shop.quirk = undefined;
    shop.reload();
    await shop.stays(SLOW_PROMPT);
    const hash = await second.send();
    await evm.mine();
    await shop.lists([hash, first.hash].map((each) => ({ state: COMPLETED, explorerUrl: linkTo(each) })));
  });

  it("is not taken for this one if it was still waiting, sent from another device", async () => {
    const { token, item } = await sellLots(evm);
    const shop = await visit(evm, item);
    const data = encodeFunctionData({ abi: token.abi, functionName: "refund", args: [LOT] });
    await broadcast(evm, { from: evm.buyer, to: token.address, data });
    const { fail, ending } = await shop.ask(LOT);
    await evm.mine();
    await shop.stays({ step: "signing" });
    fail(DECLINED);
    expect(await ending).toMatchObject({ status: "open" });
  });
});

describe("a prompt that is still open", () => {
  it("does not fail because a like call did", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = await visit(evm, item);
    const { send, approve } = await shop.ask();
    await send({ gas: 25_000n });
    await evm.mine();
    await shop.stays({ step: "signing" });
    await approve();
    await evm.mine();
    await shop.shows(COMPLETED);
    expect(shop.steps()).not.toContain("rejected");
  });
});

describe("starting again", () => {
  async function askTwice(quantity?) {
    const { item } = await (quantity ? sellLots(evm) : sellNft(evm, "TimedNft"));
    const shop = await visit(evm, item);
    const first = await shop.ask(quantity);
    shop.skip(2 * MINUTE);
    await shop.shows(SLOW_PROMPT);
    shop.store.startAgain(item);
    return { shop, first, second: await shop.ask(quantity) };
  }

  it("shows the refund if the first prompt is approved in place of the second", async () => {
    const { shop, first, second } = await askTwice();
    await first.approve();
    await shop.lists([{}, { state: { step: "submitted" } }]);
    await evm.mine();
    await shop.shows(COMPLETED);
    expect(await second.ending).toMatchObject(COMPLETED);
    await shop.stays(COMPLETED);
    expect([shop.store.returns().length, shop.returned.length]).toEqual([1, 1]);
  });

  it("keeps showing the refund if both are approved and the second reverts", async () => {
    const { shop, first, second } = await askTwice();
    await first.approve();
    await second.approve();
    await evm.mine();
    await shop.lists([{ state: { status: "rejected" } }, { state: { step: "completed" } }]);
    await shop.stays(COMPLETED);
    expect(shop.returned).toHaveLength(1);
  });

  it("counts both if both are approved and both pay", async () => {
    const { shop, first, second } = await askTwice(LOT);
    await second.approve();
    await evm.mine();
    await second.ending;
    await first.approve();
    await evm.mine();
    await shop.shows([{ paid: { value: PRICE } }, { paid: { value: PRICE } }], () => shop.returned);
    expect(shop.returned.map(({ explorerUrl }) => explorerUrl)).toEqual([second.hash, first.hash].map(linkTo));
  });

  it("gives a transaction that either prompt could have sent to the second", async () => {
    const { shop, second } = await askTwice(LOT);
    const [{ id }] = shop.store.returns();
    shop.store.destroy();
    await second.send();
    await evm.mine();
    shop.reload();
    await shop.lists([{ id, state: COMPLETED }]);
    await shop.stays({ returnable: { value: 3n * LOT } });
    expect(shop.returned).toMatchObject([{ id }]);
  });

  it("counts once if the second takes the first's nonce", async () => {
    const { item } = await sellLots(evm);
    const shop = await visit(evm, item);
    const first = await shop.submit(LOT);
    await evm.test.dropTransaction({ hash: first.hash });
    shop.skip(5 * MINUTE);
    await shop.shows({ slow: true });
    shop.store.startAgain(item);
    await (await shop.ask(LOT)).approve({ tip: 2n });
    await evm.mine();
    await shop.lists([{ state: COMPLETED }]);
    await shop.stays({ returnable: { value: 3n * LOT } });
    expect(shop.returned).toHaveLength(1);
  });
});
