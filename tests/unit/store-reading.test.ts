import fc from "fast-check";
import { compareByDeadline, createRefundStore, isRefundable, RefundError } from "refundkit/core";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { DAY, demoStore, HOUR, mount, prints } from "../support/demo";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const outage = () => Promise.reject(new Error("502"));

/** Its buttons rest on `prepare`, one at a time. */
function withoutBulk() {
  const chain = demoStore();
  chain.source.dryRun = undefined;
  return chain;
}

describe("reading", () => {
  it("reads all of a tick in one batch for each chain, and each item once", async () => {
    const { demo, source, store } = demoStore();
    for (const item of [...prints(demo, 300), ...prints(demo, 300), ...prints(demo, 5, { chainId: 2 })])
      mount(store, item);
    await pass();
    expect(source.read.mock.calls.map(([items]) => items.length)).toEqual([300, 5]);
  });

  it("tells nobody of an unchanged poll, and polls a handful of times a minute however long the list", async () => {
    const { demo, source, store } = demoStore();
    const cards = prints(demo, 3000).map((item) => mount(store, item));
    await pass();
    for (const { onChange } of cards) onChange.mockClear();
    await pass(60_500);
    expect(cards.some(({ onChange }) => onChange.mock.calls.length)).toBe(false);
    expect(source.read.mock.calls.slice(1).map(([items]) => items.length)).toEqual([350, 350, 350, 350, 350]);
  });

  it("re-reads a whole collection when one of its deadlines moves", async () => {
    const { demo, store } = demoStore();
    const spelled = (item, index) => ({ ...item, contract: index < 1000 ? "prints" : "PRINTS " });
    const cards = prints(demo, 2000)
      .map(spelled)
      .map((item) => mount(store, item));
    await pass();
    const deadline = demo.now() + 30 * DAY;
    prints(demo, 2000, { deadline });
    await pass(13_000);
    expect(cards.every((card) => card.state().window.deadline.at === deadline)).toBe(true);
  });

  it("costs a remount no read, and forgets what scrolled far away", async () => {
    const { demo, source, store } = demoStore();
    const items = prints(demo, 8000);
    for (let at = 0; at < items.length; at += 100) {
      const page = items.slice(at, at + 100).map((item) => mount(store, item));
      await pass();
      for (const card of page) card.unmount();
    }
    source.read.mockClear();
    expect(mount(store, items[4000]).state().status).toBe("open");
    await pass();
    expect(source.read).not.toHaveBeenCalled();
    expect(store.watch(items[0]).getSnapshot().status).toBe("loading");
  });

  it("skips the cards that scroll past while the node is busy", async () => {
    const { demo, source, store } = demoStore();
    const items = prints(demo, 100);
    source.read.mockImplementation((...asked) =>
      new Promise((go) => setTimeout(go, 500)).then(() => demo.read(...asked)),
    );
    let card;
    for (const item of items) {
      card?.unmount();
      card = mount(store, item);
      await pass(1);
    }
    await pass(1000);
    expect(source.read.mock.calls.map(([asked]) => asked)).toEqual([[items[0]], [items[1]], [items[99]]]);
    expect(card.state().status).toBe("open");
  });

  it("follows a transfer and an account switch", async () => {
    const { demo, store, wallet, refundable, divisible } = demoStore();
    const [print, credits] = [mount(store, refundable), mount(store, divisible)];
    await pass();
    expect(print.state().eligibility).toBe("eligible");
    demo.set({ ...refundable, holder: "bob" });
    await pass(13_000);
    expect(print.state().eligibility).toBe("not-holder");
    wallet.switchAccount("bob");
    expect([print.state().eligibility, credits.state()]).toEqual(["checking", undefined]);
    await pass();
    expect(print.state().eligibility).toBe("eligible");
  });

  it("keeps the last state through an outage, closes on time, and heals", async () => {
    const { demo, source, store, events, lastDay, listed } = demoStore();
    const known = mount(store, lastDay);
    await pass();
    source.read.mockImplementation(outage);
    const unknown = mount(store, listed);
    await pass(6 * HOUR - 1000);
    expect([known.state().status, unknown.watcher.getSnapshot().status]).toEqual(["open", "unavailable"]);
    await pass(1100);
    expect(known.state().status).toBe("expired");
    expect(events.filter(({ type }) => type === "error").length).toBeLessThanOrEqual(2);
    source.read.mockImplementation(demo.read);
    await pass(13_000);
    expect(unknown.state().status).toBe("open");
  });

  it("ignores an answer from an older block", async () => {
    const { demo, source, store, refundable } = demoStore();
    const old = await demo.read([refundable], { account: "alice" });
    demo.set({ ...refundable, holder: "bob" });
    await store.load([refundable]);
    source.read.mockResolvedValue(old);
    expect((await store.load([refundable]))[0].state.isHolder).toBe(false);
  });

  it("dry-runs a few at a time, and never for `load`", async () => {
    const { demo, source, store } = withoutBulk();
    const items = prints(demo, 50, { holder: "alice" });
    await store.load(items);
    expect(source.prepare).not.toHaveBeenCalled();
    source.prepare.mockImplementation(() => new Promise(() => {}));
    for (const item of items) mount(store, item);
    await pass();
    expect(source.prepare.mock.calls.map(([lines]) => lines.length)).toEqual([1, 1, 1, 1]);
  });

  it("notices an escrow that empties and fills again", async () => {
    const { demo, store, refundable } = demoStore();
    const card = mount(store, refundable);
    for (const [paysPercent, eligibility] of [
      [0, "blocked"],
      [100, "eligible"],
    ]) {
      demo.set({ ...refundable, paysPercent });
      await pass(30_000);
      expect(card.state().eligibility).toBe(eligibility);
    }
  });

  it("lifts a refusal that a badge still shows, though the button has gone, and not for an outage", async () => {
    const { demo, source, store, refundable } = withoutBulk();
    demo.set({ ...refundable, blocked: "not-open-yet" });
    const button = mount(store, refundable);
    button.watcher.subscribe(() => {});
    await pass();
    button.unmount();
    source.prepare.mockImplementationOnce(outage);
    demo.advance(0);
    await pass(13_000);
    expect(source.prepare).toHaveBeenCalledTimes(2);
    expect(isRefundable(button.state())).toBe(false);
    demo.set(refundable);
    await pass(30_000);
    expect(isRefundable(button.state())).toBe(true);
  });

  it("repeats a dry run that a block overtook", async () => {
    const { demo, source, store, refundable } = withoutBulk();
    source.prepare.mockImplementationOnce(async (...asked) => {
      const plan = await demo.prepare(...asked);
      demo.set({ ...refundable, paysPercent: 0 });
      await store.refresh(refundable);
      return plan;
    });
    const card = mount(store, refundable);
    await pass(13_000);
    expect(card.state().eligibility).toBe("blocked");
  });

  it("never shows one account's button to the next, though the item was forgotten in between", async () => {
    const { demo, store, wallet, refundable } = demoStore();
    const card = mount(store, refundable);
    await pass();
    card.unmount();
    for (const item of prints(demo, 6400)) mount(store, item).unmount();
    await pass();
    wallet.switchAccount("bob");
    card.watcher.subscribe(() => {});
    expect(card.state().eligibility).toBe("checking");
  });

  it("keeps two items apart when one object is reused for both", async () => {
    const { store, refundable, finalSale } = demoStore();
    const item = { ...finalSale };
    const first = store.watch(item);
    await pass();
    item.tokenId = refundable.tokenId;
    expect(store.watch(item)).not.toBe(first);
    expect(await store.load([finalSale, item])).toMatchObject([{ status: "non-refundable" }, { status: "open" }]);
  });

  it("reads an item whose fields are inherited, as a model's getters are", async () => {
    const { store, refundable } = demoStore();
    expect(await store.load([Object.create(refundable)])).toMatchObject([{ status: "open" }]);
  });

  it("keeps no watcher for each of the terms that an item ever had", async () => {
    const { demo, store, refundable } = demoStore();
    const kept = store.watch({ ...refundable, terms: { days: 1 } });
    for (let days = 2; days < 1000; days++) store.watch({ ...refundable, terms: { days } });
    expect(kept.entry.watchers.length).toBeLessThan(10);
    expect(kept.getSnapshot().status).toBe("loading");
    await pass();
    kept.subscribe(() => {});
    expect(kept.getSnapshot().status).toBe("open");
    demo.set({ ...refundable, deadline: undefined });
    await pass(13_000);
    expect(kept.getSnapshot().status).toBe("non-refundable");
  });

  it("repeats about one dry run a minute on a busy chain, however many buttons there are", async () => {
    const { demo, source, store } = withoutBulk();
    for (const item of prints(demo, 40, { holder: "alice" })) mount(store, item);
    for (let block = 0; block < 53; block++) {
      if (block === 5) source.prepare.mockClear();
      demo.advance(0);
      await pass(12_020);
    }
    expect(source.prepare).toHaveBeenCalledTimes(12);
  });

  it("keeps the button while a quote accrues", async () => {
    const { demo, store, refundable } = demoStore();
    const card = mount(store, refundable);
    await pass();
    const seen = new Set();
    card.onChange.mockImplementation(() => seen.add(card.state().eligibility));
    demo.set({ ...refundable, price: { ...refundable.price, value: refundable.price.value + 1n } });
    await pass(13_000);
    expect([...seen]).toEqual(["eligible"]);
  });

  it("polls on past reads that never answer", async () => {
    const { source, store, refundable } = demoStore();
    for (let hang = 0; hang < 3; hang++) source.read.mockImplementationOnce(() => new Promise(() => {}));
    const card = mount(store, refundable);
    await pass(40_000);
    expect(card.state().status).toBe("open");
  });

  it.each([
    [60_000, "open"],
    [20 * DAY, "unavailable"],
  ])("takes a server's facts of %i ms ago for %s in an outage", async (age, status) => {
    const { source, store, open, refundable } = demoStore();
    await store.load([refundable]);
    const initialData = store.dehydrate();
    vi.setSystemTime(Date.now() + age);
    source.read.mockImplementation(outage);
    const card = mount(open({ initialData }), refundable);
    await pass();
    expect(card.watcher.getSnapshot().status).toBe(status);
  });

  it("leaves no timer once nothing is watched", async () => {
    const { store, refundable } = demoStore();
    const card = mount(store, refundable);
    await pass(20_000);
    card.unmount();
    expect(vi.getTimerCount()).toBe(0);
  });

  it("dates all estimates anew together, so that their order holds", async () => {
    const { source, store, listed } = demoStore();
    const start = Date.now();
    let pace = { origin: start, blockTime: 12_000 };
    source.read.mockImplementation(async (items) => {
      const dateOf = ({ tokenId }) => ({ at: pace.origin + (9000 + tokenId) * pace.blockTime, estimated: true });
      const facts = items.map((item) => ({ isHolder: false, window: { status: "open", deadline: dateOf(item) } }));
      return { height: 1, now: Date.now(), pace, facts };
    });
    const items = [1, 2, 3].map((tokenId) => ({ ...listed, tokenId }));
    await store.load(items);
    pace = { origin: start + HOUR, blockTime: 13_000 };
    await store.refresh(items[0]);
    const results = items.map((item) => store.watch(item).getSnapshot());
    expect(results.toSorted(compareByDeadline)).toEqual(results);
    expect(results[2].state.window.deadline.at).toBe(start + HOUR + 9003 * 13_000);
  });
});

describe("time", () => {
  /** A node that knows only its head's timestamp. */
  const headOnly = ({ demo, source }, head) =>
    source.read.mockImplementation(async (...asked) => ({ ...(await demo.read(...asked)), live: false, ...head() }));

  it.each([DAY, -DAY])("is the chain's when the device's clock is off by %i ms", async (offset) => {
    const chain = demoStore({ now: Date.now() - offset });
    const { demo, store, lastDay } = chain;
    headOnly(chain, () => ({ height: Math.floor(demo.now() / 12_000), now: demo.now() - (demo.now() % 12_000) }));
    const card = mount(store, lastDay);
    await pass(6 * HOUR - 20_000);
    expect(card.state().eligibility).toBe("eligible");
    expect(Math.abs(card.watcher.now() - demo.now())).toBeLessThan(12_000);
    await pass(35_000);
    expect(card.state().status).toBe("expired");
  });

  it("withdraws the button, and no more, when only the device says that an idle chain's window has passed", async () => {
    const chain = demoStore({ now: Date.now() - DAY });
    const now = chain.demo.now();
    headOnly(chain, () => ({ height: 7, now }));
    const card = mount(chain.store, chain.lastDay);
    await pass(30_000);
    expect(card.state()).toMatchObject({ status: "open", eligibility: "checking" });
  });

  it("offers no return after the deadline, whatever happens in whatever order", async () => {
    const step = fc.oneof(
      fc.record({ wait: fc.integer({ min: 0, max: 40_000 }) }),
      fc.constantFrom("outage", "heal", "alice", "bob", "return", "dismiss", "drop", "refresh"),
    );
    let offers = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
      const { demo, source, store, wallet, divisible } = demoStore();
      const item = { ...divisible, deadline: demo.now() + 60_000 };
      demo.set(item);
      const card = mount(store, item);
      const actions = {
        outage: () => source.read.mockImplementation(outage),
        heal: () => source.read.mockImplementation(demo.read),
        alice: () => wallet.switchAccount("alice"),
        bob: () => wallet.switchAccount("bob"),
        return: () => store.preview([{ item, quantity: 1_000_000n }]).then(store.requestReturn),
        dismiss: () => store.dismiss(item),
        drop: () => demo.configure({ outcome: "dropped" }),
        refresh: () => store.refresh(item),
      };
      for (const next of steps) {
        if (typeof next === "string") actions[next]();
        await pass((next.wait ?? 0) + 50);
        if (card.state()?.eligibility !== "eligible" && !card.state()?.canRetry) continue;
        offers++;
        expect([wallet.account, demo.now() <= item.deadline + 20]).toEqual(["alice", true]);
      }
      store.destroy();
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
    expect(offers).toBeGreaterThan(200);
  });
});

describe("bad input", () => {
  it.each([
    [null, "not an item"],
    [{ tokenId: 2 ** 53 }, "bigint or a string"],
    [{ tokenId: "" }, "whole number"],
    [{ terms: { until: 1_900_000_000 } }, "milliseconds"],
    [{ terms: { days: -1 } }, "above 0"],
    [{ tokenId: 999 }, "`terms`"],
  ])("fails %j alone", async (change, remedy) => {
    const { store, refundable } = demoStore();
    const [bad, good] = await store.load([change && { ...refundable, ...change }, refundable]);
    expect(bad).toEqual({ status: "unavailable", error: expect.any(RefundError) });
    expect(bad.error.message).toContain(remedy);
    expect(good.status).toBe("open");
  });

  it("refuses what is past a limit before asking the chain", async () => {
    const { source, store, refundable: item } = demoStore();
    await expect(store.load(Array(100_001).fill(item))).rejects.toMatchObject({ code: "limit-exceeded" });
    await expect(store.preview(Array(201).fill({ item }))).rejects.toMatchObject({ code: "limit-exceeded" });
    await expect(store.preview([{ item, quantity: 0n }])).rejects.toMatchObject({ code: "invalid-quantity" });
    const hiddenInASum = [2n, -1n].map((quantity) => ({ item, quantity }));
    await expect(store.preview(hiddenInASum)).rejects.toMatchObject({ code: "invalid-quantity" });
    expect([source.read.mock.calls, source.prepare.mock.calls]).toEqual([[], []]);
    expect(() => createRefundStore({})).toThrow("evmSource");
  });

  it.each([undefined, {}, 1_900_000_000, 9e15])("fails alone an indexer's row with %j", async (odd) => {
    const { demo, source, store, refundable, listed } = demoStore();
    const row = typeof odd === "number" ? { window: { status: "open", deadline: { at: odd } } } : odd;
    const reading = await demo.read([listed], { account: "alice" });
    source.read.mockResolvedValue({ ...reading, facts: [row, ...reading.facts] });
    expect(await store.load([refundable, listed])).toMatchObject([
      { error: { code: "invalid-option" } },
      { status: "open" },
    ]);
  });

  it("does not spin on an indexer that calls nobody the holder", async () => {
    const { demo, source, open, refundable } = demoStore();
    let looks = 0;
    source.read.mockImplementation(async (...asked) => {
      const reading = await demo.read(...asked);
      // It gives way in the end, so that a spin fails the test and does not hang it.
      const facts = reading.facts.map(({ window }) => ({
        window,
        get isHolder() {
          return ++looks < 10_000;
        },
      }));
      return { ...reading, facts };
    });
    const card = mount(open({ wallet: undefined }), refundable);
    await pass();
    expect(card.state().eligibility).toBe("not-connected");
    expect(looks).toBeLessThan(100);
  });

  it("knows terms again whatever else is written in them", () => {
    const { store, refundable } = demoStore();
    const watch = () => store.watch({ ...refundable, terms: { days: 14, label: "two weeks" } });
    expect(watch()).toBe(watch());
  });

  it("names the fault in a marketplace's own `read`", async () => {
    const { source, store, refundable } = demoStore();
    source.read.mockResolvedValue({ height: 1, now: 1_900_000_000, facts: [{}] });
    expect((await store.load([refundable]))[0].error.message).toContain("milliseconds");
  });
});

it("hands its facts to another store through JSON, to the last digit", async () => {
  const { demo, source, store, open, refundable } = demoStore();
  const item = { ...refundable, tokenId: 2n ** 200n + 1n, price: { ...refundable.price, value: 2n ** 70n + 1n } };
  demo.set(item);
  const [loaded] = await store.load([item]);
  source.read.mockClear();
  const watcher = open({ initialData: JSON.parse(JSON.stringify(store.dehydrate())) }).watch(item);
  expect([watcher.getServerSnapshot().state, watcher.getSnapshot().state]).toEqual([loaded.state, loaded.state]);
  expect(source.read).not.toHaveBeenCalled();
});
