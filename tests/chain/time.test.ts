import { maxUint256, maxUint64, toHex } from "viem";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY, startChain } from "../support/evm";
import { holdUntil, type Quirk, startNode } from "../support/evm-node";
import { chainForFile, openShop, PRICE, sellNft, WINDOW } from "../support/evm-shop";
import { lagging, when } from "../support/proxy-faults";

const evm = chainForFile();
const anyone = { account: null };
afterEach(() => void vi.restoreAllMocks());

/** A token with 1,000 blocks to go, on a chain that has been making one every `interval` seconds. */
async function sellAtRate(interval: number, blocks = 70) {
  const sale = await evm.deploy("FinalNft", [PRICE, BigInt(1001 + blocks)]);
  const item = await evm.buy(sale);
  await evm.mine(blocks, interval);
  return { sale, item };
}

async function expectSecondsLeft(shop, item, seconds: number) {
  const { deadline } = (await shop.state(item)).window;
  expect(deadline.estimated).toBe(true);
  expect((deadline.at / 1000 - (await evm.now())) / seconds).toBeCloseTo(1, 1);
}

describe("a deadline in blocks", () => {
  it("is open only while the next block comes before it", async () => {
    const sale = await evm.deploy("FinalNft", [PRICE, 4n]);
    await sale.write("buyMany", [2n], { from: evm.buyer, value: 2n * PRICE });
    const shop = openShop(evm);
    await evm.mine(2);
    const { state, now } = await shop.look(sale.item(2));
    expect(state!.window.deadline!.at).toBeGreaterThan(now!);
    expect((await shop.giveBack([{ item: sale.item(1) }])).received).toBe(PRICE);
    expect(await shop.state(sale.item(2))).toMatchObject({ status: "expired" });
    expect(await shop.refusal(sale.item(2))).toBe("expired");
  });

  it("is given as the reason when the dry run meets a later block than the reading did", async () => {
    const sale = await evm.deploy("FinalNft", [PRICE, 4n]);
    const item = await evm.buy(sale);
    await evm.mine(4);
    const isReading = ({ method, params }) => method === "eth_call" && !params[0].to;
    const shop = openShop(evm, { client: (await startNode(evm, when(isReading, lagging(2)))).client });
    expect(await shop.state(item)).toMatchObject({ status: "open" });
    expect(await shop.refusal(item)).toBe("expired");
  });

  it("is dated by the measured rate, in one round trip", async () => {
    const { item } = await sellAtRate(2);
    const { client, traffic } = await startNode(evm, holdUntil(3), { blockTime: 250 });
    await expectSecondsLeft(openShop(evm, { client }), item, 2000);
    expect(traffic.calls).toHaveLength(3);
  });

  it("keeps its date until the rate has really changed", async () => {
    const { item } = await sellAtRate(12);
    const { source } = openShop(evm);
    const first = await source.read([item], anyone);
    await evm.mine(3, 13);
    expect(await source.read([item], anyone)).toMatchObject({ facts: first.facts, pace: first.pace });
    await evm.mine(70, 3);
    expect((await source.read([item], anyone)).pace!.blockTime / 3000).toBeCloseTo(1, 1);
  });

  it("is never dated in the past while it is open", async () => {
    const { sale, item } = await sellAtRate(2);
    await sale.write("setDeadline", [1n, (await evm.client.getBlockNumber()) + 3n]);
    const { source } = openShop(evm);
    await source.read([item], anyone);
    await evm.test.increaseTime({ seconds: 30 });
    const { facts, now } = await source.read([item], anyone);
    expect(facts[0].window.status).toBe("open");
    expect(facts[0].window.deadline.at).toBeGreaterThan(now);
  });

  it("counts the EVM's blocks on a chain whose RPC counts 48 to each of them", async () => {
    const { item } = await sellAtRate(12, 110);
    const arbitrum: Quirk = async ({ method, params }, forward) => {
      if (method === "eth_blockNumber")
        return { result: toHex(BigInt((await forward({ method, params })).result) * 48n) };
      if (method === "eth_call" && params[1] !== "latest")
        return { error: { code: -32000, message: "missing trie node" } };
      if (method !== "eth_getBlockByNumber") return undefined;
      const { result } = await forward({ method, params: [toHex(BigInt(params[0]) / 48n), false] });
      return { result: { ...result, number: params[0], l1BlockNumber: result.number } };
    };
    const { client } = await startNode(evm, arbitrum, { blockTime: 250 });
    await expectSecondsLeft(openShop(evm, { client }), item, 12_000);
  });
});

describe("the unit", () => {
  async function withDeadline(deadline: bigint, options = {}, chain = evm) {
    const sale = await chain.deploy("FinalNft", [PRICE, 100n]);
    const item = await chain.buy(sale);
    await sale.write("setDeadline", [1n, deadline]);
    return openShop(chain, { contracts: [{ contract: sale.address, ...options }] }).look(item);
  }
  const needsUnit = { error: { code: "needs-setting", message: expect.stringContaining("`deadlineUnit`") } };

  it("is not needed for zero or for the greatest value", async () => {
    expect((await withDeadline(0n)).state).toMatchObject({ status: "non-refundable", reason: "not-eligible" });
    for (const endless of [maxUint64, maxUint256]) {
      expect((await withDeadline(endless)).state).toMatchObject({ status: "open", window: { deadline: null } });
    }
  });

  it("must be set if none gives a plausible date", async () => {
    expect(await withDeadline(50_000_000_000n)).toMatchObject(needsUnit);
    const { state } = await withDeadline(50_000_000_000n, { deadlineUnit: "seconds" });
    expect(state!.window.deadline).toEqual({ at: 50_000_000_000_000, estimated: false });
  });

  it("must be set if two do", async () => {
    const number = Math.floor(Date.now() / 1000);
    const tall = await startChain({ args: ["--number", String(number)] });
    onTestFinished(tall.stop);
    expect(await withDeadline(BigInt(number + DAY), {}, tall)).toMatchObject(needsUnit);
    const { state } = await withDeadline(BigInt(number + DAY), { deadlineUnit: "blocks" }, tall);
    expect(state).toMatchObject({ status: "open", window: { deadline: { estimated: true } } });
  });
});

describe("the present", () => {
  it("is the node's, though the head is old and the device's clock is wrong", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const head = await evm.now();
    await evm.test.increaseTime({ seconds: WINDOW - DAY });
    vi.spyOn(Date, "now").mockReturnValue((head + WINDOW + DAY) * 1000);
    const { now, live, facts } = await openShop(evm).source.read([item], anyone);
    expect(live).toBe(true);
    expect(Math.abs(now / 1000 - (head + WINDOW - DAY))).toBeLessThan(30);
    expect(facts).toMatchObject([{ window: { status: "open" } }]);
  });

  const refuses: Quirk = ({ params }) =>
    params[1] === "pending" ? { error: { code: -32602, message: "pending block is not available" } } : undefined;
  const givesTheHead: Quirk = ({ method, params }, forward) =>
    params[1] === "pending" ? forward({ method, params: [params[0], "latest"] }) : undefined;

  it.for([refuses, givesTheHead])("is the head's on a node with no pending block", async (quirk) => {
    const { item } = await sellNft(evm, "TimedNft");
    const shop = openShop(evm, { client: (await startNode(evm, quirk)).client });
    const reading = await shop.source.read([item], anyone);
    expect(reading.now).toBe((await evm.now()) * 1000);
    expect(reading.live).toBeUndefined();
    expect((await shop.giveBack([{ item }])).received).toBe(PRICE);
  });

  it("is not asked for while the chain is seen to mine by itself", async () => {
    const { item } = await sellNft(evm, "TimedNft");
    const { client, traffic } = await startNode(evm);
    const { source } = openShop(evm, { client });
    let tick = performance.now();
    vi.spyOn(performance, "now").mockImplementation(() => tick);
    const poll = async () => {
      tick += 12_000;
      traffic.calls.length = 0;
      return source.read([item], anyone);
    };
    for (let block = 0; block < 4; block++) await evm.mine().then(poll);
    expect(traffic.calls).toHaveLength(1);

    await evm.test.increaseTime({ seconds: WINDOW + 1 });
    expect(await poll()).toMatchObject({ live: true, facts: [{ window: { status: "closed" } }] });
  });
});
