import { neoSource } from "refundkit/neo";
import { describe, expect, it } from "vitest";
import { bytes, GAS, hash160, integer, invocation, startChain } from "./support/chain";
import { rpcError, startProxy } from "./support/proxy";
import { PRICE, QUANTITY, useShop } from "./support/shop";
import { newPerson } from "./support/wallets";

const TESTNET = 894710606;
const shop = useShop({ magic: TESTNET });

/** A dry-run call with its ticket, and the source that made it. */
async function intended({ item, buyer }, { quantity, ...options } = {}) {
  const source = neoSource({ rpcUrl: shop.chain.url, ...options });
  const [call] = (await source.prepare([{ item, quantity }], { account: buyer.address })).calls;
  return { source, call: { ...call, ticket: await source.intend(call) } };
}

/** Checks as the store does, from a source that remembers nothing. */
function follower(ticket) {
  return async () => {
    const progress = await neoSource({ rpcUrl: shop.chain.url }).check(ticket, {});
    ticket = progress.ticket ?? ticket;
    return progress;
  };
}

const passBlocks = async (count) => {
  const height = await shop.chain.client.getBlockCount();
  await expect.poll(() => shop.chain.client.getBlockCount(), { timeout: 50_000 }).toBeGreaterThan(height + count);
};

/** Lets something happen on the chain between the signature and the relay. */
function beforeRelay(buyer, action) {
  const { relay } = buyer;
  buyer.relay = async (transaction) => (await action(), relay(transaction));
}

describe("a return with a hash", () => {
  it("completes with the payout's Transfer, and links to an explorer", async () => {
    const purchase = await shop.buyPrint();
    const { source, call } = await intended(purchase);
    const { ticket, explorerUrl } = await source.send(call, purchase.buyer.nep21);
    const transaction = `0x${purchase.buyer.transaction.hash()}`;
    expect(explorerUrl).toBe(`https://dora.coz.io/transaction/neo3/testnet/${transaction}`);
    await expect.poll(follower(ticket)).toMatchObject({ step: "completed", paid: { value: PRICE }, transaction });

    const own = neoSource({ rpcUrl: shop.chain.url, explorerUrl: (hash) => `https://example.com/${hash}` });
    expect(await own.check(ticket, {})).toMatchObject({
      explorerUrl: `https://example.com/${transaction}`,
      height: await shop.chain.request("gettransactionheight", transaction),
    });
  });

  it("is not paid when the escrow empties before it is mined", async () => {
    const contract = await shop.chain.deploy("prints");
    const { item, buyer } = await shop.buyPrint({ contract });
    const seller = hash160(newPerson(shop.chain).hash);
    beforeRelay(buyer, () => shop.chain.run(invocation(contract, "pay", hash160(GAS), seller, integer(PRICE))));
    const store = shop.open(buyer);
    const [ending] = await store.requestReturn(await store.preview([{ item }]));
    expect(ending).toMatchObject({ status: "rejected", reason: "not-paid", canRetry: false });
  });

  it("is rejected in plain words when it faults", async () => {
    const { item, buyer } = await shop.buyPrint();
    const expire = invocation(item.contract, "setDeadline", bytes(item.tokenId), integer(Date.now() - 60_000));
    beforeRelay(buyer, () => shop.chain.run(expire));
    const store = shop.open(buyer);
    const [ending] = await store.requestReturn(await store.preview([{ item }]));
    expect(ending).toMatchObject({ status: "rejected", reason: "expired", explorerUrl: expect.any(String) });
  });

  it("is only confirmed, or unknown, while the node has no log for it", async () => {
    const purchase = await shop.buyPrint();
    const proxy = await startProxy(shop.chain.url);
    const { source, call } = await intended(purchase, { rpcUrl: proxy.url });
    const { ticket } = await source.send(call, purchase.buyer.nep21);
    await shop.chain.mined(purchase.buyer.transaction.hash());
    const answerLogs = (error) => (proxy.intercept = (method) => (method === "getapplicationlog" ? error : undefined));
    answerLogs(rpcError(-32602, "Invalid params - Unknown transaction/blockhash"));
    expect(await source.check(ticket, {})).toMatchObject({ step: "confirmed" });
    answerLogs(rpcError(-32601, "Method not found"));
    await expect(source.check(ticket, {})).rejects.toMatchObject({ code: "unreachable" });
  });

  it("is dropped only once the chain has passed the last block that could hold it", async () => {
    const purchase = await shop.buyPrint();
    const { buyer } = purchase;
    buyer.relay = async (transaction) => transaction.hash();
    const { source, call } = await intended(purchase);
    const check = follower((await source.send(call, buyer.nep21)).ticket);
    expect(await check()).toMatchObject({ step: "submitted" });
    await expect.poll(check, { timeout: 150_000, interval: 300 }).not.toMatchObject({ step: "submitted" });
    const ending = await check();
    expect(ending).toMatchObject({ step: "rejected", reason: "dropped" });
    expect(ending.height).toBeGreaterThan(buyer.transaction.validUntilBlock);
  }, 180_000);

  it("takes that block from the transaction, if the node ever had it", async () => {
    const purchase = await shop.buyPrint();
    const { buyer } = purchase;
    buyer.signing = { validFor: 15 };
    buyer.relay = async (transaction) => transaction.hash();
    const proxy = await startProxy(shop.chain.url);
    const { source, call } = await intended(purchase, { rpcUrl: proxy.url });
    const { ticket } = await source.send(call, buyer.nep21);
    // A lone validator mines all that it hears of, so the moment in its pool is played by the proxy.
    const pooled = [200, JSON.stringify({ result: buyer.transaction.toJson() })];
    const noLimits = rpcError(-32601, "Method not found");
    proxy.intercept = (method) => ({ getrawtransaction: pooled, getversion: noLimits })[method];
    const seen = (await source.check(ticket, {})).ticket;
    // With no ticket it has been dropped already, and the node may go on showing it.
    if (seen) proxy.intercept = (method) => ({ getversion: noLimits })[method];
    const check = () => source.check(seen ?? ticket, {});
    await expect.poll(check, { timeout: 50_000 }).toMatchObject({ reason: "dropped" });
    expect((await check()).height).toBeGreaterThan(buyer.transaction.validUntilBlock);
  });

  it("is not judged by a node on another network", async () => {
    const { call } = await intended(await shop.buyPrint());
    const other = await startChain();
    const checking = neoSource({ rpcUrl: other.url }).check(call.ticket, {}).finally(other.stop);
    await expect(checking).rejects.toMatchObject({ code: "wrong-network" });
  });
});

describe("a return whose hash never came back", () => {
  it("is found many blocks later, and nothing else is taken for it", async () => {
    const purchase = await shop.buyCredits();
    const other = await shop.buyCredits();
    const half = { quantity: QUANTITY / 2n };
    const returnNow = async (whose, options) => {
      const { source, call } = await intended(whose, options);
      await source.send(call, whose.buyer.invoker);
      await shop.chain.mined(whose.buyer.transaction.hash());
    };
    await returnNow(purchase, { quantity: 100n });
    const early = await intended(purchase, { quantity: 100n });
    const { source, call } = await intended(purchase, half);
    await returnNow(other, half);
    await returnNow(purchase, { quantity: 1n });
    expect(await follower(early.call.ticket)()).toMatchObject({ step: "signing" });
    expect(await follower(call.ticket)()).toMatchObject({ step: "signing" });

    await passBlocks(70);
    await source.send(call, purchase.buyer.nep21);
    const transaction = `0x${purchase.buyer.transaction.hash()}`;
    await expect.poll(follower(call.ticket)).toMatchObject({ step: "completed", transaction });
  });

  it("passes over a transaction that belongs to another return", async () => {
    const purchase = await shop.buyCredits();
    const { source, call } = await intended(purchase, { quantity: 1n });
    await source.send(call, purchase.buyer.nep21);
    const transaction = `0x${purchase.buyer.transaction.hash()}`;
    await shop.chain.mined(transaction);
    expect(await source.check(call.ticket, {})).toMatchObject({ transaction });
    expect(await source.check(call.ticket, { taken: [transaction] })).toMatchObject({ step: "signing" });
  });

  it("reads no blocks while the account has done nothing", async () => {
    const proxy = await startProxy(shop.chain.url);
    const { source, call } = await intended(await shop.buyPrint(), { rpcUrl: proxy.url });
    await passBlocks(2);
    proxy.methods = [];
    expect(await source.check(call.ticket, {})).toMatchObject({ step: "signing" });
    expect(proxy.methods).toEqual(["invokescript"]);
  });

  it("is found when it faulted", async () => {
    const purchase = await shop.buyPrint();
    const { source, call } = await intended(purchase);
    purchase.buyer.signing = { systemFee: 1e8 };
    await purchase.passDeadline();
    await source.send(call, purchase.buyer.nep21);
    await expect.poll(follower(call.ticket)).toMatchObject({ step: "rejected", reason: "expired" });
  });
});

it("plans no more than the escrow holds, and gives that to the first lines", async () => {
  const contract = await shop.chain.deploy("prints");
  const { item, buyer } = await shop.buyPrint({ contract });
  const items = [item];
  while (items.length < 4) items.push((await shop.buyPrint({ contract, buyer, escrow: 0n })).item);
  const store = shop.open(buyer);
  for (const order of [items, items.toReversed()]) {
    const [first, ...others] = order.map((item) => ({ item }));
    expect(await store.preview([first, ...others])).toMatchObject({
      calls: [{ lines: [first], payout: { value: PRICE } }],
      refused: others.map((line) => ({ line, reason: "seller-cannot-pay" })),
    });
  }
});
