import { isSettled } from "refundkit/core";
import { createClient, custom, TimeoutError } from "viem";
import { afterEach, describe, expect, it, vi } from "vitest";
import { chainForFile, openShop, PRICE, sellNft } from "../support/evm-shop";
import { backSale, sellShape } from "../support/shapes";

const evm = chainForFile({ args: ["--gas-limit", "100000000"] });
afterEach(() => void vi.useRealTimers());

/** A store whose JSON-RPC calls are counted, with a clock that only `pass` moves. */
function meteredShop(account) {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance", "Date"], shouldAdvanceTime: true });
  const node = { calls: 0, open: 0, isDown: false };
  async function request(call) {
    node.calls++;
    if (node.isDown) throw new TimeoutError({ body: call, url: evm.url });
    node.open++;
    return evm.client.request(call).finally(() => node.open--);
  }
  const client = createClient({ chain: evm.chain, transport: custom({ request }, { retryCount: 0 }) });
  const shop = openShop(evm, { account, client });
  async function pass(seconds) {
    for (let second = 0; second < seconds; second++) {
      await vi.advanceTimersByTimeAsync(1_000);
      while (node.open) await new Promise(setImmediate);
    }
  }
  const callsOf = async (action) => -node.calls + (await action().then(() => node.calls));
  return { ...shop, node, pass, callsOf };
}

async function collection(count) {
  const { sale } = await sellNft(evm, "TimedNft");
  await sale.write("buyMany", [BigInt(count - 1)], { from: evm.buyer, value: PRICE * BigInt(count - 1) });
  return { sale, items: Array.from({ length: count }, (_, index) => sale.item(index + 1)) };
}

function mountAll(store, items, sale?) {
  const watchers = items.map((item) => store.watch(item, { sale }));
  for (const watcher of watchers) watcher.subscribe(() => {});
  return watchers;
}

const eligibilities = (watchers) => [...new Set(watchers.map((watcher) => watcher.getSnapshot().state?.eligibility))];

describe("JSON-RPC calls", () => {
  it("are 6 at most until 24 owned items have their buttons", async () => {
    const { items } = await collection(24);
    const { store, node } = meteredShop(evm.buyer);
    const watchers = mountAll(store, items);
    for (const watcher of watchers) watcher.check();
    await expect.poll(() => eligibilities(watchers)).toEqual(["eligible"]);
    expect(node.calls).toBeLessThanOrEqual(6);
  });

  it("are as few for a poll of 12 crowdfunds as of one", async () => {
    const items = [];
    while (items.length < 12) items.push((await backSale(evm, "Presale")).item);
    const { store, callsOf } = meteredShop(evm.buyer);
    const results = await store.load(items);
    expect(results.map(({ state }) => [state.isHolder, state.window.opens])).toEqual(items.map(() => [true, null]));
    expect(await callsOf(() => store.load(items))).toBe(await callsOf(() => store.load(items.slice(0, 1))));
  });

  it("look for a request that is paid later again only once the account has sent something", async () => {
    const { sale, item } = await sellShape(evm, "RequestNft", { more: [86_400, false] });
    const { store, look, callsOf } = meteredShop(evm.buyer);
    for (let reading = 0; reading < 2; reading++) await store.load([item]);
    const quiet = await callsOf(() => look(item));
    await evm.buy(sale);
    expect(await callsOf(() => look(item))).toBeGreaterThanOrEqual(quiet + 5);
    await sale.write("requestRefund", [1n], { from: evm.buyer });
    expect((await look(item)).state).toMatchObject({ step: "waiting" });
  });

  it("do not grow with the returns of a seller, whose own `withdraw` pays", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    const items = [];
    while (items.length < 8) {
      items.push(await evm.buy(sale, evm.seller));
      await sale.write("refund", [items.at(-1).tokenId]);
    }
    const costOf = async (some) => {
      const { store, node } = meteredShop(evm.seller);
      for (const { state } of await store.load(some)) expect(state).toMatchObject({ reason: "already-used" });
      return node.calls;
    };
    // One more for each transaction that is looked up.
    expect(await costOf(items)).toBeLessThanOrEqual((await costOf(items.slice(-1))) + 7);
  });

  it("are 25 at most for 200 resale cards, scrolled through eight at a time", async () => {
    const { items } = await collection(200);
    const { store, node } = meteredShop(null);
    const watchers = mountAll(store, items, "resale");
    for (let top = 0; top < watchers.length; top += 8) {
      const screen = watchers.slice(top, top + 8);
      const releases = screen.map((watcher) => watcher.check({ button: false }));
      await vi.waitUntil(() => screen.every((watcher) => isSettled(watcher.getSnapshot())), {
        interval: 5,
        timeout: 20_000,
      });
      for (const release of releases) release();
    }
    expect(new Set(watchers.map((watcher) => watcher.getSnapshot().state.payout?.value))).toEqual(new Set([PRICE]));
    expect(node.calls).toBeLessThanOrEqual(25);
  });

  it("bring 24 blocked buttons to life within 30 s of the escrow being refilled", async () => {
    const { sale, items } = await collection(24);
    const fund = (value) => evm.test.setBalance({ address: sale.address, value }).then(() => evm.mine());
    await fund(0n);
    const { store, pass } = meteredShop(evm.buyer);
    const watchers = mountAll(store, items);
    for (const watcher of watchers) watcher.check();
    await expect.poll(() => eligibilities(watchers)).toEqual(["blocked"]);
    await fund(24n * PRICE);
    await pass(30);
    expect(eligibilities(watchers)).toEqual(["eligible"]);
  });

  it("are as few for a poll as before, within a minute of 10 timeouts", async () => {
    const { items } = await collection(200);
    const { store, node, pass, callsOf } = meteredShop(null);
    mountAll(store, items);
    await store.refresh();
    const before = await callsOf(store.refresh);
    node.isDown = true;
    const start = node.calls;
    while (node.calls < start + 10) await pass(1);
    node.isDown = false;
    await pass(55);
    expect(await callsOf(store.refresh)).toBe(before);
  });

  it("are 20 at most in an idle minute after 24 returns that are not yet final", async () => {
    const { items } = await collection(24);
    const { store, pass, callsOf } = meteredShop(evm.buyer);
    for (const watcher of mountAll(store, items)) watcher.check();
    for (const item of items) await store.requestReturn(await store.preview([{ item }]));
    expect(store.returns().map(({ state }) => state.step)).toEqual(items.map(() => "completed"));
    expect(await callsOf(() => pass(60))).toBeLessThanOrEqual(20);
  });
});
