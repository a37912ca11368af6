import { neoSource } from "refundkit/neo";
import { describe, expect, it } from "vitest";
import { GAS, hash160, integer, invocation, NEO } from "./support/chain";
import { rpcError, startProxy } from "./support/proxy";
import { addressOf, DAY, PRICE, QUANTITY, useShop } from "./support/shop";
import { newPerson } from "./support/wallets";

const shop = useShop();
const REFUND_METHODS = ["refund/1", "refundOf/1", "refundDeadlineOf/1"];
const outcomes = (results) => results.map(({ status, error }) => error?.code ?? status);

describe("one item", () => {
  it.for(["", "bytes"])("has its deadline to the millisecond, and its quote in GAS (%s)", async (quirk) => {
    const { item, buyer, deadline } = await shop.buyPrint({ quirk });
    expect(await shop.stateOf(item, buyer)).toMatchObject({
      window: { status: "open", deadline: { at: deadline, estimated: false } },
      quote: { value: PRICE, decimals: 8, symbol: "GAS", currency: `neo:${item.chainId}:${GAS}` },
    });
  });

  it("has no quote while its currency is unknown, and one once it is set", async () => {
    const contract = await shop.chain.deploy("prints", { without: ["paymentToken/0"] });
    const { item, buyer } = await shop.buyPrint({ contract, currency: NEO, price: 3n });
    expect(await shop.stateOf(item, buyer)).toMatchObject({ status: "open" });
    expect(await shop.stateOf(item, buyer)).not.toHaveProperty("quote");
    const contracts = [{ contract: addressOf(contract), paymentToken: NEO }];
    const { quote } = await shop.stateOf(item, buyer, { source: neoSource({ rpcUrl: shop.chain.url, contracts }) });
    expect(quote).toMatchObject({ value: 3n, decimals: 0, symbol: "NEO" });
  });

  it.for([
    ["no deadline", { deadline: 0 }, { status: "non-refundable", reason: "not-eligible" }],
    ["no price", { price: 0n }, { status: "non-refundable", reason: "not-eligible" }],
    ["no end", { deadline: 2n ** 200n }, { status: "open", window: { deadline: null } }],
    ["a deadline in seconds", { deadline: 2_000_000_000 }, { code: "unreadable-contract" }],
    ["a long id, never sold", { id: "ff".repeat(63) }, { code: "no-purchase" }],
    ["an id too long for the contract's storage keys", { id: "ff".repeat(64) }, { code: "unreadable-contract" }],
  ])("with %s", async ([, { id, ...sale }, expected]) => {
    const { item, buyer } = await shop.buyPrint(sale);
    expect(await shop.stateOf({ ...item, tokenId: id ?? item.tokenId }, buyer)).toMatchObject(expected);
  });

  it("is a final sale where the manifest has no refunds, and unknown where it has only some", async () => {
    const plain = await shop.buyPrint({ contract: await shop.chain.deploy("prints", { without: REFUND_METHODS }) });
    const partial = await shop.buyPrint({ contract: await shop.chain.deploy("prints", { without: ["refund/1"] }) });
    expect(await shop.stateOf(plain.item, plain.buyer)).toMatchObject({ status: "non-refundable", isHolder: true });
    expect(await shop.stateOf({ ...plain.item, contract: GAS, tokenId: undefined })).toMatchObject({
      status: "non-refundable",
    });
    expect(await shop.stateOf(partial.item)).toMatchObject({ code: "unreadable-contract" });
  });

  it("is counted in the token's own unit, and final for someone who was only given it", async () => {
    const { item, buyer } = await shop.buyCredits();
    const friend = newPerson(shop.chain);
    await shop.chain.run(invocation(item.contract, "give", hash160(friend.hash), 5));
    expect((await shop.stateOf(item, buyer)).returnable).toMatchObject({
      value: QUANTITY,
      decimals: 2,
      symbol: "CREDIT",
    });
    expect(await shop.stateOf(item, friend)).toMatchObject({ status: "non-refundable" });
    expect(await shop.stateOf({ ...item, tokenId: "01" }, buyer)).toMatchObject({ code: "invalid-item" });
  });

  it("names the network when the node is on another", async () => {
    const { item } = await shop.buyPrint();
    const error = await shop.stateOf({ ...item, chainId: 860833102 });
    expect(error).toMatchObject({ code: "wrong-network", message: expect.stringMatching(/5507.*860833102/) });
  });

  it.for([
    [429, "Too Many Requests"],
    [200, "<html>"],
    [200, "{}"],
    [200, '{"result":{"state":"HALT","stack":[]}}'],
    rpcError(-32601, "Method not found"),
    rpcError(-32602, "Invalid params"),
  ])("is unreachable on %s %s, and readable afterwards", async (answer) => {
    const { item } = await shop.buyPrint();
    const proxy = await startProxy(shop.chain.url);
    const store = shop.open(undefined, { source: neoSource({ rpcUrl: proxy.url }) });
    proxy.intercept = () => answer;
    expect(outcomes(await store.load([item]))).toEqual(["unreachable"]);
    proxy.intercept = undefined;
    expect(outcomes(await store.load([item]))).toEqual(["open"]);
  });
});

describe("a list", () => {
  const stock = async (count) => {
    const contract = await shop.chain.deploy("prints");
    const buyer = newPerson(shop.chain);
    // Ids from 0x0100 to 0x7fff take two bytes.
    const terms = [integer(PRICE), integer(Date.now() + DAY)];
    for (let from = 256; from < 256 + count; from += 2_000) {
      const to = Math.min(from + 2_000, 256 + count);
      await shop.chain.run(invocation(contract, "stock", hash160(buyer.hash), from, to, ...terms));
    }
    const idOf = (index) => Buffer.from([index % 256, 1 + (index >> 8)]).toString("hex");
    return Array.from({ length: count }, (_, index) => ({ chainId: shop.chain.magic, contract, tokenId: idOf(index) }));
  };

  it("lets each bad item fail alone", async () => {
    const good = await stock(100);
    const quirky = await Promise.all(["aborts", "burns-gas", "cycle"].map((quirk) => shop.buyPrint({ quirk })));
    const bad = [
      ...quirky.map(({ item }) => item),
      { ...good[0], tokenId: "dead" },
      { ...good[0], contract: `0x${"12".repeat(20)}` },
      { ...good[0], contract: "0xcc5e4edd9f5f8dba8bb65734541df7a1c081c67b" },
    ];
    const results = outcomes(await shop.open().load([...good.slice(0, 30), ...bad, ...good.slice(30)]));
    expect(results.splice(30, bad.length)).toEqual([
      "no-purchase",
      "unreadable-contract",
      "unreadable-contract",
      "no-purchase",
      "no-contract",
      "unreadable-contract",
    ]);
    expect(results).toEqual(good.map(() => "open"));
  });

  it("stops asking a contract that keeps using up the node's gas", async () => {
    const contract = await shop.chain.deploy("prints");
    const hostile = await Promise.all(
      Array.from({ length: 40 }, () => shop.buyPrint({ contract, quirk: "burns-gas" })),
    );
    const { item } = await shop.buyPrint();
    const proxy = await startProxy(shop.chain.url);
    const store = shop.open(undefined, { source: neoSource({ rpcUrl: proxy.url }) });
    const results = await store.load([...hostile.map(({ item }) => item), item]);
    expect(outcomes(results)).toEqual([...hostile.map(() => "unreadable-contract"), "open"]);
    expect(proxy.methods.length).toBeLessThan(20);
  });

  it("takes a request for every 64 tokens, four at a time, and keeps what it got before a failure", async () => {
    const items = await stock(10_000);
    const proxy = await startProxy(shop.chain.url);
    for (const count of [100, 1_000, 10_000]) {
      proxy.methods = [];
      const store = shop.open(undefined, { source: neoSource({ rpcUrl: proxy.url }) });
      const start = performance.now();
      const results = await store.load(items.slice(0, count));
      console.info(`load of ${count}: ${Math.round(performance.now() - start)} ms, ${proxy.methods.length} requests`);
      expect(new Set(outcomes(results))).toEqual(new Set(["open"]));
      expect(proxy.methods).toHaveLength(2 + Math.ceil(count / 64));
    }
    expect(proxy.mostAtOnce).toBe(4);

    proxy.methods = [];
    proxy.intercept = () => (proxy.methods.length > 4 ? [429, ""] : undefined);
    const results = outcomes(await shop.open(undefined, { source: neoSource({ rpcUrl: proxy.url }) }).load(items));
    expect(results.filter((outcome) => outcome === "open")).toHaveLength(2 * 64);
    expect(new Set(results)).toEqual(new Set(["open", "unreachable"]));
    expect(proxy.methods.length).toBeLessThan(12);
  }, 180_000);
});
