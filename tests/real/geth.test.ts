import { evmSource } from "refundkit/evm";
import { encodeFunctionData, parseEther, zeroAddress } from "viem";
import { describe, expect, it, vi } from "vitest";
import { startNode, without } from "../support/evm-node";
import { behave, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";
import { FORKS, gethForSuite } from "./support/geth";
import { expectPaidReturn, shapes } from "./support/shapes";

const COMPLETED = { status: "pending", step: "completed", paid: { value: PRICE } };

describe.for(FORKS)("geth $fork", ({ isAmsterdam }) => {
  const evm = gethForSuite(isAmsterdam);

  /** Passes the dry run, lets `meanwhile` happen, and then sends the call whatever has become of it. */
  async function sendAfter(item, meanwhile, client = evm.client) {
    const source = evmSource({ clients: [client] });
    const [call] = (await source.prepare([{ item }], { account: evm.buyer })).calls;
    const ticket = await source.intend(call);
    await meanwhile();
    const { to, data } = call.payload;
    await evm.wallet(evm.buyer).sendTransaction({ to, data, gas: 1_000_000n });
    // The wallet's answer is lost, so the transaction has to be found.
    return vi.waitFor(async () => {
      const progress = await source.check(ticket, {});
      expect(progress).toHaveProperty("final");
      return progress;
    }, 20_000);
  }

  it("logs transfers of ether only after the fork", async () => {
    const hash = await evm.wallet(evm.seller).sendTransaction({ to: evm.other, value: 1n });
    expect((await evm.mined(hash)).logs).toHaveLength(Number(isAmsterdam));
  });

  describe("reading", () => {
    it("gives a window in seconds, one in blocks, and a final sale", async () => {
      const timed = await sellNft(evm, "TimedNft");
      const deadline = Number(await timed.sale.read("refundDeadlineOf", [1n])) * 1000;
      const inBlocks = await evm.buy(await evm.deploy("FinalNft", [PRICE, 1_000n]));
      const plain = await sellNft(evm, "PlainNft");
      const results = await openShop(evm).store.load([timed.item, inBlocks, plain.item]);
      expect(results.map(({ state }) => state)).toMatchObject([
        { status: "open", quote: { value: PRICE }, window: { deadline: { at: deadline, estimated: false } } },
        { status: "open", window: { deadline: { estimated: true } } },
        { status: "non-refundable", reason: "not-eligible" },
      ]);
    });

    it("loads 2,000 items in a handful of calls", async () => {
      const { sale } = await sellNft(evm, "TimedNft");
      await sale.write("buyMany", [49n], { from: evm.buyer, value: 49n * PRICE });
      const { client, traffic } = await startNode(evm);
      const items = Array.from({ length: 2_000 }, (_, index) => sale.item(index + 1));
      const results = await openShop(evm, { client }).store.load(items);
      expect(results.filter(({ state }) => state?.isHolder)).toHaveLength(50);
      expect(results.slice(0, 50).map(({ status }) => status)).toEqual(Array(50).fill("open"));
      expect(traffic.calls.length).toBeLessThan(20);
    });
  });

  describe("the dry run", () => {
    it.for([
      ["Honest", { refused: [], warnings: [], calls: [{ payout: { value: PRICE } }] }],
      ["PaysAFifth", { warnings: ["pays-less"], calls: [{ payout: { value: PRICE / 5n } }] }],
      ["PaysTheSeller", { warnings: ["pays-elsewhere"] }],
      ["PaysNothing", { calls: [], refused: [{ reason: "seller-cannot-pay" }] }],
    ])("sees through a contract that is %s", async ([behaviour, expected]) => {
      const { sale, item } = await sellNft(evm, "TrickyNft");
      await behave(sale, behaviour);
      expect(await openShop(evm).plan(item)).toMatchObject(expected);
    });

    it("measures with the probe where the node does not simulate", async () => {
      const { item } = await sellNft(evm, "TimedNft");
      const { client } = await startNode(evm, without("eth_simulateV1"));
      expect((await openShop(evm, { client }).plan(item)).calls).toMatchObject([{ payout: { value: PRICE } }]);
    });

    it("tries many items in bulk", async () => {
      const [honest, empty] = [await sellNft(evm, "TimedNft"), await sellNft(evm, "TimedNft")];
      await empty.sale.write("withdraw");
      const trials = await openShop(evm).source.dryRun([{ item: honest.item }, { item: empty.item }], {
        account: null,
      });
      expect(trials).toMatchObject([
        { holder: { payout: { value: PRICE } } },
        { holder: { reason: "seller-cannot-pay" } },
      ]);
    });
  });

  describe("a return", () => {
    it.for(["ether", "a coin"])("pays in %s, and then reads as returned", async (currency) => {
      const coin = currency === "ether" ? undefined : await evm.deploy("Coin", ["USDC", 6]);
      const { item } = await sellNft(evm, "TimedNft", { coin });
      const { endings, received } = await openShop(evm).giveBack([{ item }], coin);
      expect([endings, received]).toMatchObject([[COMPLETED], PRICE]);
      expect(await openShop(evm).state(item)).toMatchObject({ status: "non-refundable", reason: "already-used" });
    });

    it("takes part of a holding, or several items at once", async () => {
      const token = await evm.deploy("TimedToken", [zeroAddress, PRICE, WINDOW]);
      await token.write("buy", [parseEther("4")], { from: evm.buyer, value: 4n * PRICE });
      const sale = await evm.deploy("FinalNft", [PRICE, 1_000n]);
      const nfts = [await evm.buy(sale), await evm.buy(sale)].map((item) => ({ item }));
      const { plan, received } = await openShop(evm).giveBack([
        { item: token.item(), quantity: parseEther("1") },
        ...nfts,
      ]);
      expect([plan.calls.length, received]).toEqual([2, 3n * PRICE]);
    });

    it.for([
      ["PaysAFifth", { step: "completed", paid: { value: PRICE / 5n } }],
      ["PaysTheSeller", { step: "rejected", reason: "not-paid" }],
      ["SkipsInSilence", { step: "rejected", reason: "not-paid" }],
    ])("ends truly if by then the contract %s", async ([behaviour, expected]) => {
      const { sale, item } = await sellNft(evm, "TrickyNft");
      expect(await sendAfter(item, () => behave(sale, behaviour))).toMatchObject(expected);
    });

    it("gives the reason for a revert", async () => {
      const { sale, item } = await sellNft(evm, "TimedNft");
      const ending = await sendAfter(item, () => sale.write("setDeadline", [1n, 1n]));
      expect(ending).toMatchObject({ step: "rejected", reason: "expired" });
    });

    it.for([
      ["balances", "debug_traceTransaction"],
      ["a trace", "eth_getBalance"],
    ])("is measured with only %s to go by, or else its logs", async ([, lacking]) => {
      const { item } = await sellNft(evm, "TimedNft");
      let isSent = false;
      const lacks = isAmsterdam ? without("debug_traceTransaction", "eth_getBalance") : without(lacking);
      const { client } = await startNode(evm, (call, forward) => (isSent ? lacks(call, forward) : undefined));
      expect(await sendAfter(item, () => (isSent = true), client)).toMatchObject({ paid: { value: PRICE } });
    });

    it("is cancelled by another call at its nonce", async () => {
      const { sale, item } = await sellNft(evm, "TimedNft");
      const buyer = evm.wallet(evm.buyer);
      const nonce = await evm.client.getTransactionCount({ address: evm.buyer });
      // A gap before its nonce keeps it waiting.
      const wallet = { ...buyer, sendTransaction: (call) => buyer.sendTransaction({ ...call, nonce: nonce + 1 }) };
      const source = evmSource({ clients: [evm.client] });
      const [call] = (await source.prepare([{ item }], { account: evm.buyer })).calls;
      const { ticket } = await source.send({ ...call, ticket: await source.intend(call) }, wallet);
      expect(await source.check(ticket, {})).toMatchObject({ step: "submitted" });

      const data = encodeFunctionData({ abi: sale.abi, functionName: "price" });
      const fees = { maxFeePerGas: 10n ** 11n, maxPriorityFeePerGas: 10n ** 10n };
      const hash = await buyer.sendTransaction({ to: sale.address, data, nonce: nonce + 1, ...fees });
      await buyer.sendTransaction({ to: evm.other, nonce });
      await evm.mined(hash);
      expect(await source.check(ticket, {})).toMatchObject({ step: "rejected", reason: "cancelled" });
    });

    it.for(Object.keys(shapes))("of %s pays", async (name) => {
      const sold = await shapes[name](evm);
      await expectPaidReturn(evm, openShop(evm, { contracts: sold.contracts }).store, sold);
    });
  });
});
