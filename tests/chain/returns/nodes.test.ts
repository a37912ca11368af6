import { evmSource } from "refundkit/evm";
import { createClient, http } from "viem";
import { describe, expect, it, vi } from "vitest";
import { DAY } from "../../support/evm";
import { chainForFile, openShop, PRICE, sellNft, WINDOW } from "../../support/evm-shop";
import { startNode } from "../../support/evm-node";
import { halfTheTime, lagging, outages, when } from "../../support/proxy-faults";
import { relay } from "../../support/wallet-accounts";
import { COMPLETED, LOT, MINUTE, sellLots, soon, until, visit } from "./visit";

const evm = chainForFile();

async function visitWithNft(options?) {
  const { sale, item } = await sellNft(evm, "TimedNft");
  await evm.mine(3);
  return Object.assign(await visit(evm, item, options), { sale, item });
}

describe("an outage", () => {
  it("of any kind makes a check throw, and never answer", async () => {
    const shop = await visitWithNft();
    await shop.submit();
    shop.store.destroy();
    await evm.mine();
    const { ticket } = JSON.parse(shop.storage.getItem(shop.storage.key(0))).record;
    const nodes = await Promise.all(Object.values(outages).map((outage) => startNode(evm, outage)));
    const checks = await Promise.allSettled(
      nodes.map(({ client }) => evmSource({ clients: [client] }).check(ticket, {})),
    );
    expect(checks.map(({ status }) => status)).toEqual(Array(4).fill("rejected"));
  });

  it.for(["HTTP 429", "an HTML error page"])("of %s is no failure, and heals", async (name) => {
    const shop = await visitWithNft();
    await shop.submit();
    shop.quirk = outages[name];
    await evm.mine();
    await soon(() => expect(shop.events).toContainEqual(expect.objectContaining({ type: "error" })));
    expect(shop.state()).toMatchObject({ step: "submitted" });
    shop.quirk = undefined;
    await soon(() => expect(shop.state()).toMatchObject(COMPLETED));
    expect(shop.steps()).not.toContain("rejected");
  });

  it("of answers that time out is no failure either", async () => {
    const shop = await visitWithNft();
    await shop.submit();
    const client = createClient({ chain: evm.chain, transport: http(shop.node.url, { retryCount: 0, timeout: 20 }) });
    shop.quirk = () => new Promise(() => {});
    shop.reload({ source: openShop(evm, { client, account: null }).source });
    await evm.mine();
    shop.skip(10 * MINUTE);
    await shop.shows({ step: "submitted", slow: true });
    shop.quirk = undefined;
    shop.reload();
    await shop.shows(COMPLETED);
  });

  it("that holds back only the receipt keeps the return pending, with no second send", async () => {
    const shop = await visitWithNft();
    shop.quirk = when(
      ({ method }) => method === "eth_getTransactionReceipt",
      () => ({ result: null }),
    );
    await shop.submit();
    await evm.mine(100);
    shop.skip(10 * MINUTE);
    await shop.stays({ step: "submitted", slow: true });
    shop.quirk = undefined;
    await shop.shows(COMPLETED);
    expect(shop.wallet.prompts).toHaveLength(1);
  });

  it("keeps the last known state, in which a timed window still closes on time", async () => {
    const { sale, item } = await sellNft(evm, "TimedNft");
    await sale.write("setDeadline", [1n, (await evm.now()) + 3]);
    const shop = await visit(evm, item);
    await shop.shows({ status: "open" });
    shop.quirk = outages["an HTML error page"];
    const [known] = await shop.store.load([item]);
    expect(known).toMatchObject({ status: "open", error: { code: "unreachable" } });
    await soon(() => expect(shop.state().status).toBe("expired"));
  });

  it("from the start is unavailable, and heals by itself", async () => {
    const shop = await visitWithNft({ quirk: outages["HTTP 429"] });
    const status = () => shop.store.watch(shop.item).getSnapshot().status;
    await soon(() => expect(status()).toBe("unavailable"));
    shop.quirk = undefined;
    await soon(() => expect(status()).toBe("open"));
  });
});

describe("a balancer with a node two blocks behind", () => {
  const ends = (shop) => shop.steps().filter((step) => step === "completed" || step === "rejected");

  it.for(["lands", "is sped up"])("never undoes or fails a return that %s", async (fate) => {
    const shop = await visitWithNft();
    const prompt = await shop.submit();
    if (fate === "is sped up") await prompt.replace();
    shop.quirk = halfTheTime(lagging(2));
    await evm.mine();
    await shop.shows(COMPLETED);

    const seen = new Set();
    shop.store.watch(shop.item).subscribe(() => seen.add(shop.state()?.status));
    await shop.stays(COMPLETED, 6);
    shop.store.dismiss(shop.item);
    shop.quirk = lagging(2);
    shop.reload();
    shop.store.watch(shop.item).subscribe(() => seen.add(shop.state()?.status));
    await shop.lists([{ state: COMPLETED }]);
    await shop.store.refresh();
    shop.quirk = undefined;
    await shop.stays({ status: "non-refundable", reason: "already-used" });
    expect(seen).not.toContain("open");
    expect(shop.steps().slice(-2)).toEqual(["confirmed", "completed"]);
    expect(ends(shop)).toEqual(["completed"]);
  });

  it("does not offer the returned part of a holding again", async () => {
    const { item } = await sellLots(evm);
    await evm.mine(3);
    const shop = await visit(evm, item);
    await shop.submit(LOT);
    shop.quirk = when(({ params }) => params[1] === "latest", lagging(2));
    await evm.mine();
    await shop.shows(COMPLETED);
    await shop.stays({ step: "completed" });
    shop.quirk = undefined;
    await shop.shows({ status: "open", returnable: { value: 3n * LOT }, lastReturn: { paid: { value: PRICE } } });
  });

  it("does not explain a revert by facts from before it", async () => {
    const shop = await visitWithNft();
    const { ending } = await shop.submit();
    await relay(evm, shop.sale, "setDeadline", [1n, (await evm.now()) - 1], evm.seller, 9n);
    shop.quirk = when(({ method, params }) => method === "eth_call" && !params[0].to && !Number(params[1]), lagging(2));
    await evm.mine();
    expect(await ending).toMatchObject({ status: "rejected", reason: "expired" });
  });

  it("does not take a fresh nonce and a stale holding for a cancellation", async () => {
    const shop = await visitWithNft();
    await shop.submit();
    shop.quirk = when(({ method }) => !/eth_blockNumber|TransactionCount/.test(method), lagging(100));
    await evm.mine(100);
    await shop.stays({ step: "submitted" });
    shop.quirk = undefined;
    await shop.shows(COMPLETED);
    expect(ends(shop)).toEqual(["completed"]);
  });
});

describe("a node with caps", () => {
  const tooLarge = { jsonrpc: "2.0", id: null, error: { code: -32600, message: "batch too large" } };

  it.for([
    ["one error", tooLarge],
    ["a list of one error", [tooLarge]],
  ])("that answers a long JSON-RPC batch with %s still sees a return through", async ([, refusal]) => {
    const { item } = await sellNft(evm, "TimedNft");
    const node = await startNode(evm);
    let refused = 0;
    node.refuseBatch = ({ length }) => (length > 2 ? (refused++, refusal) : undefined);
    const client = createClient({ chain: evm.chain, transport: http(node.url, { batch: true, retryCount: 0 }) });
    expect((await openShop(evm, { client }).giveBack([{ item }])).endings).toMatchObject([COMPLETED]);
    expect(refused).toBe(1);
  });

  it("loads 499 of 500 items when one is bad", async () => {
    const { sale } = await sellNft(evm, "TimedNft");
    for (const count of [249n, 249n]) await sale.write("buyMany", [count], { from: evm.buyer, value: PRICE * count });
    const items = Array.from({ length: 499 }, (_, index) => sale.item(index + 1));
    items.splice(250, 0, (await evm.deploy("GasBurner")).item(1));
    let refused = 0;
    const { client } = await startNode(evm, async (call, forward) => {
      const answer = await forward(call);
      return String(answer.result).length > 10_000 ? (refused++, { status: 413 }) : answer;
    });
    const statuses = (await openShop(evm, { client }).store.load(items)).map(({ status }) => status);
    expect(statuses).toEqual(items.map((_, index) => (index === 250 ? "unavailable" : "open")));
    expect(refused).toBeGreaterThan(0);
  });
});

describe("the device", () => {
  it.for([1, -1])("tells chain time with a clock that is %s day off", async (days) => {
    const shop = await visitWithNft();
    shop.skip(days * DAY * 1000);
    shop.reload();
    const [{ state, now }] = await shop.store.load([shop.item]);
    expect(Math.abs(state.window.deadline.at - now - WINDOW * 1000)).toBeLessThan(MINUTE);
    const { ending } = await shop.submit();
    expect(shop.state().slow).toBeUndefined();
    await evm.mine();
    expect(await ending).toMatchObject(COMPLETED);
  });

  it("wakes from sleep to a closed window, on a chain that made no block meanwhile", async () => {
    const shop = await visitWithNft();
    await shop.store.preview([{ item: shop.item }]);
    shop.page.show("hidden");
    await evm.test.increaseTime({ seconds: 15 * DAY });
    shop.skip(15 * DAY * 1000);
    shop.page.show("visible");
    expect(shop.state().eligibility).not.toBe("eligible");
    await until(() => expect(shop.state().status).toBe("expired"));
  });

  it("polls in a hidden tab only for a return in flight", async () => {
    const shop = await visitWithNft();
    const { ending } = await shop.submit();
    shop.page.show("hidden");
    await evm.mine();
    expect(await ending).toMatchObject(COMPLETED);
    await soon(() => expect(shop.returned).toHaveLength(1));

    shop.store.destroy();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    try {
      const real = openShop(evm, { account: null }).source;
      const source = { ...real, read: vi.fn(real.read), check: vi.fn(real.check) };
      shop.reload({ source, account: evm.buyer });
      await vi.advanceTimersByTimeAsync(10 * MINUTE);
      expect([source.read.mock.calls.length, source.check.mock.calls.length]).toEqual([1, 0]);
      shop.store.destroy();
    } finally {
      vi.useRealTimers();
    }
  });
});
