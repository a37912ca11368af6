import { describeRefund, isRefundable } from "refundkit/core";
import { encodeFunctionData } from "viem";
import { describe, expect, it } from "vitest";
import { chainForFile, sellNft } from "../../support/evm-shop";
import { blindToPending, pruned } from "../../support/proxy-faults";
import { broadcast } from "../../support/wallet";
import { COMPLETED, linkTo, meanwhile, MINUTE, reorg, until, visit } from "./visit";

const evm = chainForFile();
const CANCELLED = { status: "rejected", reason: "cancelled", canRetry: true };

async function submitted(options?) {
  const { sale, item } = await sellNft(evm, "TimedNft");
  await evm.buy(sale);
  const shop = await visit(evm, item, options);
  return { sale, item, shop, prompt: await shop.submit() };
}

describe("a replaced transaction", () => {
  it("is followed to its new hash if it was sped up", async () => {
    const { prompt } = await submitted();
    const hash = await prompt.replace();
    await evm.mine();
    expect(await prompt.ending).toMatchObject({ ...COMPLETED, explorerUrl: linkTo(hash) });
  });

  it.for(["a self-send", "another token's return"])("is cancelled by %s, once that is mined", async (kind) => {
    const { sale, shop, prompt } = await submitted();
    const data = encodeFunctionData({ abi: sale.abi, functionName: "refund", args: [2n] });
    const hash = await (kind === "a self-send" ? prompt.cancel() : prompt.replace({ data }));
    await shop.stays({ step: "submitted" });
    await evm.mine();
    expect(await prompt.ending).toMatchObject({ ...CANCELLED, explorerUrl: linkTo(hash) });
    await shop.stays({ reason: "cancelled" });
    expect(shop.returned).toEqual([]);
  });

  it.for([
    ["replace", "an archive node", undefined, COMPLETED],
    ["cancel", "an archive node", undefined, CANCELLED],
    ["replace", "a pruned node", pruned(8), { step: "completed" }],
    ["cancel", "a pruned node", pruned(8), CANCELLED],
  ])("is settled after a %s while the page was closed, on %s", async ([action, , quirk, expected]) => {
    const { shop, prompt } = await submitted({ quirk });
    shop.store.destroy();
    const hash = await prompt[action]();
    await evm.mine(40);
    shop.reload();
    await shop.shows({ ...expected, explorerUrl: linkTo(hash) });
  });

  it("is cancelled without a search through days of blocks that the node has pruned", async () => {
    const { shop, prompt } = await submitted({ quirk: pruned(128) });
    shop.store.destroy();
    await evm.test.dropTransaction({ hash: prompt.hash });
    await evm.mine(400);
    await broadcast(evm, { from: evm.buyer, to: evm.buyer });
    await evm.mine(140);
    shop.reload();
    await shop.shows(CANCELLED);
    expect(shop.state().explorerUrl).toBeUndefined();
  });
});

describe("a transaction that is not mined", () => {
  it("is slow by the time since it was sent, not since the wallet was asked", async () => {
    const shop = await visit(evm, (await sellNft(evm, "TimedNft")).item);
    const prompt = await shop.ask();
    shop.skip(4 * MINUTE);
    await prompt.approve();
    await shop.shows({ step: "submitted" });
    await shop.stays({ step: "submitted" });
    expect(shop.state()).not.toHaveProperty("slow");
    shop.skip(3.1 * MINUTE);
    await shop.shows({ slow: true });
  });

  it("is listed as abandoned once the buyer has started again", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = await visit(evm, item);
    (await shop.ask()).answer(`0x${"ab".repeat(32)}`);
    await shop.shows({ step: "submitted" });
    shop.skip(MINUTE);
    await shop.shows({ slow: true });
    shop.store.startAgain(item);
    await shop.submit();
    await evm.mine();
    await shop.lists([{ state: COMPLETED, abandoned: undefined }, { abandoned: true }]);
  });

  it("stays listed though its search was under way as the second try was mined", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = await visit(evm, item);
    const unknownHash = `0x${"ab".repeat(32)}`;
    (await shop.ask()).answer(unknownHash);
    await shop.shows({ step: "submitted" });
    shop.skip(MINUTE);
    await shop.shows({ slow: true });
    shop.store.startAgain(item);

    let release;
    let lookUps = 0;
    shop.quirk = ({ params }) =>
      params?.[0] === unknownHash && !lookUps++ ? new Promise((resolve) => (release = resolve)) : undefined;
    await until(() => expect(lookUps).toBe(1));
    await shop.submit();
    await evm.mine();
    await shop.shows(COMPLETED);
    release();
    await until(() => expect(lookUps).toBeGreaterThan(1));
    await shop.lists([{ state: COMPLETED }, { abandoned: true }]);
  });

  it("is slow and has no link while a private relay holds it", async () => {
    const { shop, prompt } = await submitted({ quirk: blindToPending });
    shop.skip(MINUTE);
    await shop.stays({ step: "submitted", slow: true });
    expect(shop.state().explorerUrl).toBeUndefined();
    await evm.mine();
    await shop.shows({ ...COMPLETED, explorerUrl: linkTo(prompt.hash) });
  });

  it("is not cancelled by a used nonce if no node ever showed it", async () => {
    const { shop, prompt } = await submitted({ quirk: blindToPending });
    await prompt.cancel();
    await evm.mine(100);
    shop.skip(MINUTE);
    await shop.stays({ step: "submitted", slow: true });
  });

  it.for(["stuck", "evicted"])("is still pending after an hour %s, and can still land", async (fate) => {
    const { shop, prompt } = await submitted();
    if (fate === "evicted") await evm.test.dropTransaction({ hash: prompt.hash });
    shop.skip(60 * MINUTE);
    await shop.stays({ step: "submitted", slow: true });
    if (fate === "evicted") await prompt.send();
    await evm.mine();
    await shop.shows(COMPLETED);
    expect(shop.wallet.prompts).toHaveLength(1);
  });
});

describe("a transaction that reverts", () => {
  it.for(["SilentEscrow", "StoppableEscrow"])("tells of a revert by a %s that then shows no window", async (name) => {
    const coin = await evm.deploy("EscrowCoin");
    const escrow = await evm.deploy(name, [coin.address]);
    await coin.write("mint", [evm.buyer, 70n]);
    await coin.write("escrowFund", [escrow.address, 70n], { from: evm.buyer });
    const shop = await visit(evm, coin.item(), { contracts: [{ contract: coin.address, escrow: escrow.address }] });
    const prompt = await shop.ask();
    await meanwhile(evm, () => escrow.write("succeed"));
    await prompt.approve();
    await evm.mine();
    await shop.shows({ status: "rejected", explorerUrl: linkTo(prompt.hash) });
    expect(describeRefund(shop.state())).toMatchObject({
      badge: { tone: "unknown" },
      button: undefined,
      strip: { title: "Return not completed" },
    });
    expect(isRefundable(shop.state())).toBe(false);
  });

  it("gives the plain reason, and the raw one only to onEvent", async () => {
    const { shop, prompt } = await submitted();
    await evm.travel(15 * 86_400);
    const expected = { status: "rejected", reason: "expired", canRetry: false, explorerUrl: linkTo(prompt.hash) };
    expect(await prompt.ending).toMatchObject(expected);
    expect(shop.events.find(({ step }) => step === "rejected").cause.message).toContain("expired");
  });

  it("says so if the seller emptied the contract first", async () => {
    const { sale, prompt } = await submitted();
    const data = encodeFunctionData({ abi: sale.abi, functionName: "withdraw" });
    await broadcast(evm, { from: evm.seller, to: sale.address, data, tip: 9n });
    await evm.mine();
    expect(await prompt.ending).toMatchObject({ status: "rejected", reason: "seller-cannot-pay" });
  });

  it("can be tried again if it ran out of gas", async () => {
    const { prompt } = await submitted();
    await prompt.replace({ gas: 25_000n });
    await evm.mine();
    expect(await prompt.ending).toMatchObject({ status: "rejected", reason: "unknown", canRetry: true });
  });
});

describe("a reorg", () => {
  async function completed() {
    const all = await submitted();
    await evm.mine();
    await all.prompt.ending;
    await all.shop.stays(COMPLETED, 1);
    return all;
  }

  it("takes a return back to submitted, even if dismissed, and it is announced once", async () => {
    const { shop, item, prompt } = await completed();
    shop.store.dismiss(item);
    await reorg(evm);
    await shop.shows({ step: "submitted", isHolder: true });
    expect(shop.store.returns()[0].paid).toBeUndefined();
    await prompt.send();
    await evm.mine();
    await shop.stays(COMPLETED, 6);
    expect(shop.returned).toHaveLength(1);
  });

  it("is noticed a day later, if the page was closed", async () => {
    const { shop } = await completed();
    shop.store.destroy();
    await reorg(evm);
    await broadcast(evm, { from: evm.buyer, to: evm.buyer });
    await evm.mine(100);
    shop.skip(24 * 60 * MINUTE);
    shop.reload();
    await shop.shows(CANCELLED);
  });

  it("can undo a cancellation", async () => {
    const { shop, prompt } = await submitted();
    await prompt.cancel();
    await evm.mine();
    await prompt.ending;
    await reorg(evm);
    await prompt.send();
    await evm.mine();
    await shop.shows(COMPLETED);
  });

  it("is watched for only until the block is final", async () => {
    const { shop } = await completed();
    const stored = () => JSON.parse(shop.storage.getItem(shop.storage.key(0))).record;
    await evm.mine(10);
    await shop.stays(COMPLETED);
    expect(stored().final).toBe(false);
    await evm.mine(70);
    await shop.shows({ final: true }, stored);
  });
});
