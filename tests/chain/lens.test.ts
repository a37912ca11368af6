import { type Address, toHex } from "viem";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { DAY, startChain, type TestContract } from "../support/evm";
import { holdUntil, type Quirk, startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";

const evm = chainForFile();
const FAULTS = ["BurnsGas", "ReturnsAMegabyte", "ReturnsThreeBytes", "ReturnsNoise", "Reverts", "IsCostly"];
const itemsOf = (sale: TestContract, count: number) => Array.from({ length: count }, (_, id) => sale.item(id + 1));
const isLens = ({ method, params }) => method === "eth_call" && params[0].data.length > 1000;

let soldOut: TestContract;
let start: number;
beforeAll(async () => {
  soldOut = await evm.deploy("SoldOutNft");
  start = await evm.now();
});

/** Each of these has its own deadline, so a result in the wrong place shows. */
function expectAllRead(items, results) {
  const deadlines = results.map(({ state }) => state?.window.deadline.at);
  expect(deadlines).toEqual(items.map(({ tokenId }) => (start + DAY + tokenId) * 1000));
}

async function spoiled(fault: string, count: number, onlyId = 0) {
  const sale = await evm.deploy("SpoiledNft", [FAULTS.indexOf(fault), onlyId]);
  await sale.write("buyMany", [count], { from: evm.buyer });
  return itemsOf(sale, count);
}

describe("a hostile contract", () => {
  it("spoils only its own items, and none of them reads as a state", async () => {
    const hostile = [];
    for (const name of ["GasBurner", "ReturnBomb", "CatchAll", "EmptyFallback"]) {
      hostile.push(...itemsOf(await evm.deploy(name), 100));
    }
    for (const fault of FAULTS.slice(0, -1)) hostile.push(...(await spoiled(fault, 50)));
    const good = itemsOf(soldOut, 200);
    const { item: plain } = await sellNft(evm, "PlainNft");
    const { client, traffic } = await startNode(evm);

    const results = await openShop(evm, { client }).store.load([...hostile, ...good, plain]);
    expect(results.pop()!.status).toBe("non-refundable");
    expectAllRead(good, results.splice(hostile.length));
    for (const { status, error } of results) {
      expect(status).toBe("unavailable");
      expect(error!.code).toMatch(/unreadable-contract|needs-setting/);
    }
    expect(traffic.calls.length).toBeLessThan(25);
  });

  it("that burns gas for one id spoils that id alone", async () => {
    const results = await openShop(evm).store.load(await spoiled("BurnsGas", 3, 2));
    expect(results.map(({ status }) => status)).toEqual(["open", "unavailable", "open"]);
  });

  it("is not one that merely needs much gas", async () => {
    const results = await openShop(evm).store.load(await spoiled("IsCostly", 80));
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(["open"]));
  });
});

it("names an address with no code, and a node on another chain", async () => {
  const item = { ...soldOut.item(1), contract: evm.other };
  expect((await openShop(evm).look(item)).error).toMatchObject({ code: "no-contract" });
  const { client } = await startNode(evm, undefined, { id: 1 });
  const { error } = await openShop(evm, { client }).look({ ...soldOut.item(1), chainId: 1 });
  expect(error).toMatchObject({ code: "wrong-network" });
});

it("reads ids from 0 to the greatest", async () => {
  const { sale } = await sellNft(evm, "GuaranteeNft");
  const results = await openShop(evm).store.load([0n, 2n ** 256n - 1n, 1n].map((id) => sale.item(id)));
  expect(results.map(({ state }) => state!.isHolder)).toEqual([false, false, true]);
});

describe("a long list", () => {
  it("of 1,000 costs one round trip and under 200 kB, detection included", async () => {
    const items = itemsOf(soldOut, 1000);
    const { client, traffic } = await startNode(evm, holdUntil(5));
    const results = await openShop(evm, { client }).store.load(items);
    expectAllRead(items, results);
    expect(results[999]!.state!.quote).toMatchObject({ value: PRICE, symbol: "ETH" });
    expect(traffic.calls).toHaveLength(5);
    expect(traffic.bytes).toBeLessThan(200_000);
  });

  it("over 200 contracts costs a few requests", async () => {
    const bytecode = (await evm.client.getCode(soldOut))!;
    const contracts = Array.from({ length: 200 }, (_, index): Address => toHex(0xc0ffee00 + index, { size: 20 }));
    await Promise.all(contracts.map((address) => evm.test.setCode({ address, bytecode })));
    const items = itemsOf(soldOut, 1000).map((item, index) => ({ ...item, contract: contracts[index % 200]! }));
    const { client, traffic } = await startNode(evm);
    expectAllRead(items, await openShop(evm, { client }).store.load(items));
    expect(traffic.calls.filter(isLens).length).toBeLessThanOrEqual(5);
  });

  it("of 10,000 never has more than a few requests open", async () => {
    const items = itemsOf(soldOut, 10_000);
    const { client, traffic } = await startNode(evm);
    expectAllRead(items, await openShop(evm, { client }).store.load(items));
    expect(traffic.calls.length).toBeLessThan(30);
    expect(traffic.mostAtOnce).toBeLessThanOrEqual(8);
  });
});

describe("a node with limits", () => {
  it.for([{ status: 413 }, { error: { code: -32000, message: "out of gas" } }])(
    "is asked for less, and that is remembered: %j",
    async (refusal) => {
      let refusals = 0;
      const capped: Quirk = async (call, forward) => {
        const answer = await forward(call);
        return String(answer.result).length > 10_000 ? (refusals++, refusal) : answer;
      };
      const items = itemsOf(soldOut, 500);
      const { store } = openShop(evm, { client: (await startNode(evm, capped)).client });
      expectAllRead(items, await store.load(items));
      expect(refusals).toBeGreaterThan(0);
      refusals = 0;
      expectAllRead(items, await store.load(items));
      expect(refusals).toBe(0);
    },
  );

  it("that gives a call little gas is read in parts", async () => {
    const { client } = await startNode(evm, ({ method, params }, forward) =>
      forward({ method, params: [{ ...params[0], gas: toHex(2_000_000) }, params[1]] }),
    );
    const items = itemsOf(soldOut, 300);
    expectAllRead(items, await openShop(evm, { client }).store.load(items));
  });

  it.for([
    { status: 502 },
    { status: 429 },
    { result: "0x" },
    { result: null },
    { error: { code: -32000, message: "out of gas" } },
  ])("that answers %j is unreachable, until it heals", async (fault) => {
    let isDown = true;
    const { client, traffic } = await startNode(evm, () => (isDown ? fault : undefined));
    const { store } = openShop(evm, { client });
    const items = itemsOf(soldOut, 5000);
    expect(new Set((await store.load(items)).map(({ error }) => error?.code))).toEqual(new Set(["unreachable"]));
    expect(traffic.calls.length).toBeLessThan(70);

    isDown = false;
    traffic.calls.length = 0;
    expectAllRead(items.slice(0, 300), await store.load(items.slice(0, 300)));
    expect(traffic.calls.filter(isLens)).toHaveLength(1);
  });

  it("that drops one request loses only that request's items", async () => {
    let count = 0;
    const { client } = await startNode(evm, (call) => (isLens(call) && ++count === 1 ? { status: 502 } : undefined));
    const results = await openShop(evm, { client }).store.load(itemsOf(soldOut, 1000));
    const lost = results.filter(({ error }) => error?.code === "unreachable").length;
    expect(lost).toBeGreaterThan(0);
    expect(results.filter(({ status }) => status === "open").length).toBe(1000 - lost);
    expect(lost).toBeLessThanOrEqual(400);
  });

  it("that drops the request about a payment token does not lose the quote in silence", async () => {
    const coin = await evm.deploy("Coin", ["USDC", 6]);
    const { client } = await startNode(evm, ({ params }) =>
      params[0].data.includes(coin.address.slice(2)) ? { status: 502 } : undefined,
    );
    const contracts = [{ contract: soldOut.address, paymentToken: coin.address }];
    const [first] = await openShop(evm, { client, contracts }).store.load(itemsOf(soldOut, 500));
    expect(first!.error).toMatchObject({ code: "unreachable" });
  });

  it("that has no PUSH0 is read all the same", async () => {
    const old = await startChain({ args: ["--hardfork", "london"] });
    onTestFinished(old.stop);
    const { error } = await openShop(old).look({ ...soldOut.item(1), contract: old.other });
    expect(error).toMatchObject({ code: "no-contract" });
  });
});
