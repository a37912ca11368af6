import { encodeFunctionData, parseEther, toHex } from "viem";
import { describe, expect, it } from "vitest";
import { without } from "../../support/evm-node";
import { behave, chainForFile, PRICE, sellNft } from "../../support/evm-shop";
import { chained, pruned, when } from "../../support/proxy-faults";
import { broadcast } from "../../support/wallet";
import { COMPLETED, MINUTE, visit } from "./visit";

const evm = chainForFile();
const NO_TRACE = without("debug_traceTransaction");
const NOT_PAID = { status: "rejected", reason: "not-paid", canRetry: false };
const outcome = ({ step, reason, paid }) => reason ?? paid?.value ?? `${step}, payment unseen`;
const UNSEEN = "completed, payment unseen";

/** Sends a call of the seller's that is mined ahead of the return. */
const ahead = ({ address, abi }, functionName, args, more?) =>
  broadcast(evm, {
    from: evm.seller,
    to: address,
    data: encodeFunctionData({ abi, functionName, args }),
    tip: 9n,
    ...more,
  });

async function sell(currency) {
  const coin = currency === "ether" ? undefined : await evm.deploy("Coin", ["USDC", 6]);
  const { sale, item } = await sellNft(evm, "TrickyNft", { coin });
  await sale.write("buy", [], { from: evm.buyer, value: coin ? 0n : PRICE });
  const gift = (value) =>
    coin
      ? ahead(coin, "mint", [evm.buyer, value])
      : broadcast(evm, { from: evm.seller, to: evm.buyer, value: toHex(value) });
  return { sale, item, gift };
}

/** A contract that passes the dry run, and has changed its ways by the time the return is mined. */
async function afterChange(currency, quirk, behaviour, alongside?) {
  const sold = await sell(currency);
  const shop = await visit(evm, sold.item);
  const prompt = await shop.ask();
  shop.quirk = quirk;
  await evm.test.setAutomine(true);
  await behave(sold.sale, behaviour);
  await evm.test.setAutomine(false);
  await alongside?.(sold);
  await prompt.approve();
  await evm.mine();
  return prompt.ending;
}

describe.for([
  { currency: "ether", node: "traces", quirk: undefined, isExact: true },
  { currency: "ether", node: "does not trace", quirk: NO_TRACE, isExact: false },
  { currency: "a token", node: "does not trace", quirk: NO_TRACE, isExact: true },
])("a refund in $currency, on a node that $node,", ({ currency, quirk, isExact }) => {
  it("is never the sum of two returns in one block", async () => {
    const { sale, item } = await sell(currency);
    const shop = await visit(evm, item, { quirk });
    const prompts = [await shop.submit(), await shop.ask(undefined, sale.item(2n))];
    await prompts[1].approve();
    await evm.mine();
    for (const { ending } of prompts) expect(outcome(await ending)).toBe(isExact ? PRICE : UNSEEN);
  });

  it("never includes another payment in the same block", async () => {
    const ending = await afterChange(currency, quirk, "Honest", ({ gift }) => gift(parseEther("3")));
    expect(outcome(ending)).toBe(isExact ? PRICE : UNSEEN);
  });

  it("is not made up of a gift of the same amount", async () => {
    const ending = await afterChange(currency, quirk, "PaysNothing", ({ gift }) => gift(PRICE));
    expect(outcome(ending)).toBe(isExact ? "not-paid" : UNSEEN);
  });

  it("is what was paid, not what was promised", async () => {
    expect(outcome(await afterChange(currency, quirk, "PaysAFifth"))).toBe(PRICE / 5n);
  });

  it.for(["PaysNothing", "PaysTheSeller", "SkipsInSilence"])("is not paid if the contract %s", async (behaviour) => {
    expect(await afterChange(currency, quirk, behaviour)).toMatchObject(NOT_PAID);
  });
});

describe("a refund in ether, on a node that does not trace,", () => {
  it("is shown though a stranger buys in the same block", async () => {
    const buy = ({ sale }) => ahead(sale, "buy", [], { value: toHex(PRICE) });
    expect(outcome(await afterChange("ether", NO_TRACE, "Honest", buy))).toBe(PRICE);
  });

  it("is not called unpaid because the buyer spent it in the same block", async () => {
    const { item } = await sell("ether");
    const shop = await visit(evm, item, { quirk: NO_TRACE });
    const { ending } = await shop.submit();
    await broadcast(evm, { from: evm.buyer, to: evm.other, value: toHex(PRICE) });
    await evm.mine();
    expect(outcome(await ending)).toBe(UNSEEN);
  });

  it.for([
    ["names", true, PRICE],
    ["hides", false, UNSEEN],
  ])("is never short by a data fee that the receipt %s", async ([, isNamed, expected]) => {
    const fee = 12_345n;
    const { item } = await sell("ether");
    const before = Number(await evm.client.getBlockNumber());
    const rollup = async (call, forward) => {
      const { method, params } = call;
      const { result } = await forward(call);
      if (method === "eth_getTransactionReceipt" && result && isNamed)
        return { result: { ...result, l1Fee: toHex(fee) } };
      const isCharged = method === "eth_getBalance" && params[0] === evm.buyer.toLowerCase() && params[1] > before;
      if (isCharged) return { result: toHex(BigInt(result) - fee) };
    };
    const shop = await visit(evm, item, { quirk: chained(NO_TRACE, rollup) });
    const { ending } = await shop.submit();
    await evm.mine();
    expect(outcome(await ending)).toBe(expected);
  });
});

describe("a contract that changes while the wallet is open", () => {
  it.for([
    ["takes another token", 1, { status: "rejected", reason: "takes-other" }],
    ["pays with a voucher", 2, NOT_PAID],
    ["pays in a coin", 3, { step: "completed", paid: { symbol: "OWN", value: PRICE }, agreed: { symbol: "ETH" } }],
  ])("is no plain success if it then %s", async ([, change, expected]) => {
    const coin = await evm.deploy("Coin", ["OWN", 18]);
    const { sale, item } = await sellNft(evm, "FickleNft");
    await evm.buy(sale);
    const { approve, ending } = await (await visit(evm, item)).ask();
    await ahead(sale, "change", [change, coin.address]);
    await approve();
    await evm.mine();
    expect(await ending).toMatchObject(expected);
  });
});

describe("a node that has no state to show", () => {
  it.for([
    ["ether", "Honest", UNSEEN],
    ["ether", "SkipsInSilence", "not-paid"],
    ["a token", "Honest", PRICE],
  ])("ends a return in %s that %s on the receipt alone", async ([currency, behaviour, expected]) => {
    expect(outcome(await afterChange(currency, pruned(0), behaviour))).toBe(expected);
  });

  it("is waited for if it may only be behind, then given up on, and the amount is added later", async () => {
    const { item } = await sell("ether");
    const quirk = when(
      ({ method }) => /eth_getBalance|debug_/.test(method),
      () => ({ status: 500 }),
    );
    const shop = await visit(evm, item);
    await shop.submit();
    shop.quirk = quirk;
    await evm.mine();
    await shop.stays({ step: "confirmed" }, 10);
    shop.skip(MINUTE);
    await shop.shows({ step: "completed" });
    expect(outcome(shop.state())).toBe(UNSEEN);
    shop.quirk = undefined;
    await shop.shows(COMPLETED);
  });
});
