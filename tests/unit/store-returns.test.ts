import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { DAY, demoStore, HOUR, mount, prints } from "../support/demo";
import { memoryStorage } from "../support/storage";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const never = () => new Promise(() => {});

/** Starts a return and lets a little time pass. `ending` is set once it has settled. */
async function begin(store, items, options?, plan?) {
  const request = { ending: undefined, error: undefined };
  plan ??= await store.preview([items].flat().map((item) => ({ item })));
  store.requestReturn(plan, options).then(
    (ending) => (request.ending = ending),
    (error) => (request.error = error),
  );
  await pass(500);
  return request;
}

describe("before the wallet", () => {
  it("stores the intent first, and reports each step once", async () => {
    const { demo, source, store, storage, events, refundable } = demoStore();
    let storedWhenAsked;
    source.send.mockImplementation((...asked) => ((storedWhenAsked = storage.length), demo.send(...asked)));
    await begin(store, refundable);
    expect(storedWhenAsked).toBe(1);
    expect(events.map(({ step }) => step)).toEqual(["signing", "submitted", "confirmed", "completed"]);
  });

  it("sends nothing if the payout fell, and retries only at the amount agreed", async () => {
    const { demo, source, store, refundable } = demoStore();
    const plan = await store.preview([{ item: refundable }]);
    demo.set({ ...refundable, price: { ...refundable.price, value: refundable.price.value - 1n } });
    const { ending } = await begin(store, [], {}, plan);
    expect(ending).toMatchObject([{ status: "rejected", reason: "amount-changed", canRetry: true }]);
    expect(await store.retry(refundable)).toBeNull();
    expect(source.send).not.toHaveBeenCalled();
  });

  it("throws on a warning that is unacknowledged, or new since the plan", async () => {
    const { demo, source, store, refundable } = demoStore();
    const clean = await store.preview([{ item: refundable }]);
    demo.set({ ...refundable, paysPercent: 50, price: { ...refundable.price, value: refundable.price.value * 2n } });
    expect((await begin(store, refundable)).error.code).toBe("unacknowledged");
    expect((await begin(store, [], { acknowledged: true }, clean)).error.code).toBe("unacknowledged");
    expect(source.send).not.toHaveBeenCalled();
    expect((await begin(store, refundable, { acknowledged: true })).ending).toMatchObject([{ step: "completed" }]);
  });

  it("sends nothing for a plan that was measured for another account", async () => {
    const { source, store, wallet, divisible } = demoStore();
    const plan = await store.preview([{ item: divisible }]);
    wallet.switchAccount("bob");
    expect((await begin(store, [], {}, plan)).ending).toMatchObject([{ reason: "wrong-account" }]);
    expect(source.send).not.toHaveBeenCalled();
  });

  it("says that nothing was sent when the last check cannot be made", async () => {
    const { source, store, refundable } = demoStore();
    const plan = await store.preview([{ item: refundable }]);
    source.prepare.mockRejectedValue(new Error("timeout"));
    expect((await begin(store, [], {}, plan)).ending).toMatchObject([{ reason: "no-connection" }]);
    expect(source.send).not.toHaveBeenCalled();
  });
});

describe("at the wallet", () => {
  it("is open again, with no trace, after a decline", async () => {
    const { store, storage, refundable } = demoStore({ outcome: "declined" });
    expect((await begin(store, refundable)).ending).toMatchObject([{ status: "open" }]);
    expect([store.returns(), storage.length]).toEqual([[], 0]);
  });

  it("asks once for two tabs, and calls onReturned once", async () => {
    const { source, store, open, returned, divisible: item } = demoStore({ blockTime: 1000 });
    const plan = await store.preview([{ item, quantity: 1_000_000n }]);
    const requests = await Promise.all([store, open()].map((tab) => begin(tab, [], {}, plan)));
    await pass(5000);
    expect(requests.map(({ ending }) => ending[0].step)).toEqual(["completed", "completed"]);
    expect([source.send.mock.calls.length, returned.length]).toEqual([1, 1]);
    open();
    await pass(5000);
    expect(returned).toHaveLength(1);
  });

  it.each([
    ["never answers", never],
    ["fails in an unknown way", () => Promise.reject(new Error("socket closed"))],
  ])("stays pending and slow when the wallet %s, until the buyer starts again", async (_, send) => {
    const { demo, source, store, returned, refundable } = demoStore();
    const card = mount(store, refundable);
    source.send.mockImplementationOnce(send);
    await begin(store, refundable);
    await pass(HOUR);
    await begin(store, refundable);
    expect(card.state()).toMatchObject({ step: "signing", slow: true });
    expect(source.send).toHaveBeenCalledTimes(1);

    store.startAgain(refundable);
    expect((await begin(store, refundable)).ending).toMatchObject([{ step: "completed" }]);
    expect([demo.refunded("alice"), returned.length]).toEqual([refundable.price.value, 1]);
  });

  it("shows the refund if a prompt that was given up on is approved after all", async () => {
    const { demo, source, store, wallet, refundable } = demoStore();
    const card = mount(store, refundable);
    source.send.mockImplementationOnce(never);
    await begin(store, refundable);
    await pass(90_000);
    store.startAgain(refundable);
    await demo.send(source.send.mock.calls[0][0], wallet);
    await pass(20_000);
    expect(card.state()).toMatchObject({ step: "completed", paid: refundable.price });
  });

  it("takes several items one after another, and stops at a decline", async () => {
    const { demo, source, store, expired } = demoStore();
    const [first, second, third] = prints(demo, 3, { holder: "alice" });
    source.send.mockImplementationOnce(demo.send).mockResolvedValueOnce("declined");
    const onProgress = vi.fn();
    const { ending } = await begin(store, [expired, first, second, third], { onProgress });
    expect(ending.map((state) => state.step ?? state.reason ?? state.status)).toEqual([
      "expired",
      "completed",
      "open",
      "open",
    ]);
    expect(onProgress.mock.calls.map(([{ current, total }]) => `${current}/${total}`)).toEqual(["1/3", "2/3"]);
  });
});

describe("after the wallet", () => {
  it("outlives the deadline and an outage without failing", async () => {
    const { demo, source, store, lastDay } = demoStore();
    const card = mount(store, lastDay);
    source.check.mockRejectedValue(new Error("429"));
    await begin(store, lastDay);
    await pass(DAY / 2);
    expect(card.state()).toMatchObject({ status: "pending", step: "submitted", slow: true });
    source.check.mockImplementation(demo.check);
    await pass(13_000);
    expect(card.state()).toMatchObject({ step: "completed" });
  });

  it("goes back to submitted in a reorg, and announces the return once", async () => {
    const { source, store, returned, refundable } = demoStore();
    const mined = { step: "completed", height: 1, final: false, transaction: "a" };
    source.check.mockResolvedValue(mined);
    await begin(store, refundable);
    for (const progress of [{ step: "submitted" }, { ...mined, final: true }]) {
      source.check.mockResolvedValue(progress);
      await pass(3000);
      expect(store.returns()[0].state.step).toBe(progress.step);
    }
    expect([returned.length, vi.getTimerCount()]).toEqual([1, 0]);
  });

  it("retries the same quantity in one call", async () => {
    const { demo, store, divisible: item } = demoStore({ outcome: "dropped" });
    await begin(store, [], {}, await store.preview([{ item, quantity: 10_000_000n }]));
    demo.configure({ outcome: "completed" });
    void store.retry(item);
    await pass(500);
    expect(demo.refunded("alice")).toBe(item.price.value / 10n);
  });

  it("keeps a return with its account", async () => {
    const { store, wallet, returned, refundable } = demoStore({ blockTime: 1000 });
    const card = mount(store, refundable);
    await begin(store, refundable);
    wallet.switchAccount("bob");
    expect([card.state().status, store.returns()]).toEqual(["open", []]);
    await pass(5000);
    expect(returned).toMatchObject([{ account: "alice" }]);
    wallet.switchAccount("Alice");
    await pass();
    expect(card.state().step).toBe("completed");
  });

  it("survives a host's callback that throws", async () => {
    const { open, refundable } = demoStore();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    const fail = () => {
      throw new Error("host");
    };
    const { ending } = await begin(open({ onEvent: fail, onReturned: fail }), refundable);
    expect(ending).toMatchObject([{ step: "completed" }]);
    logged.mockRestore();
  });
});

describe("following a return", () => {
  it("asks a failing node less and less often, and reports it once", async () => {
    const { source, store, events, refundable } = demoStore();
    source.check.mockRejectedValue(new Error("429"));
    await begin(store, refundable);
    await pass(10_000);
    expect(source.check.mock.calls.length).toBeLessThanOrEqual(6);
    expect(events.filter(({ type }) => type === "error")).toHaveLength(1);
  });

  it("turns slow, and is not polled madly, when the device's clock is set back", async () => {
    const { source, store, refundable } = demoStore();
    source.check.mockResolvedValue({ step: "submitted" });
    await begin(store, refundable);
    vi.setSystemTime(Date.now() - DAY);
    await pass(300_000);
    expect(store.returns()[0].state.slow).toBe(true);
    expect(source.check.mock.calls.length).toBeLessThan(40);
  });

  it("never offers to start again once the return is mined", async () => {
    const { source, store, refundable } = demoStore();
    source.check.mockResolvedValue({ step: "confirmed" });
    await begin(store, refundable);
    await pass(HOUR);
    expect(store.returns()[0].state.step).toBe("confirmed");
    expect(store.returns()[0].state.slow).toBeUndefined();
  });

  it("stops half an hour after an ending, on a chain that calls nothing final", async () => {
    const { source, store, refundable } = demoStore();
    source.check.mockResolvedValue({ step: "completed", height: 1, final: false });
    await begin(store, refundable);
    await pass(HOUR);
    expect(vi.getTimerCount()).toBe(0);
  });

  it("does not flicker between two tabs that disagree on whether it is slow", async () => {
    const { source, store, open, refundable } = demoStore();
    source.send.mockImplementation(never);
    await begin(store, refundable);
    const changes = vi.fn();
    open().subscribe(changes);
    await pass(30_000);
    expect(changes.mock.calls.length).toBeLessThanOrEqual(1);
  });

  it("keeps the wallet's answer when another tab overwrites it with the prompt", async () => {
    const { demo, source, store, storage, open, refundable } = demoStore({ outcome: "stuck" });
    let prompting;
    source.send.mockImplementation((...asked) => ((prompting = storage.getItem(storage.key(0))), demo.send(...asked)));
    await begin(store, refundable);
    source.check.mockImplementation(() => Promise.reject(new Error("429")));
    storage.setItem(storage.key(0), prompting.replace(/"revision":\d+/, '"revision":50'));
    await pass(1000);
    expect([store, open()].map((tab) => tab.returns()[0].state.step)).toEqual(["submitted", "submitted"]);
  });
});

describe("storage", () => {
  const refuse = () => {
    throw new DOMException("no", "QuotaExceededError");
  };
  const corrupt = memoryStorage();
  ["{", "null", "[]", '{"format":1,"record":{"id":"3"}}', '{"format":2}'].forEach((text, id) =>
    corrupt.setItem(`refundkit:return:${id}`, text),
  );

  it.each([
    ["full", Object.assign(memoryStorage(), { setItem: refuse })],
    ["blocked", { length: 1, key: refuse, getItem: refuse, setItem: refuse, removeItem: refuse }],
    ["corrupt", corrupt],
  ])("that is %s costs persistence only", async (_, storage) => {
    const { open, events, returned, refundable } = demoStore();
    const store = open({ storage });
    expect((await begin(store, refundable)).ending).toMatchObject([{ step: "completed" }]);
    expect([store.returns().length, returned.length]).toEqual([1, 1]);
    expect(events.filter(({ error }) => error?.code === "storage")).toHaveLength(1);
  });

  it("that is cleared does not lose a return in flight", async () => {
    const { store, storage, refundable } = demoStore({ blockTime: 1000 });
    const request = await begin(store, refundable);
    storage.clear();
    await pass(5000);
    expect(request.ending).toMatchObject([{ step: "completed" }]);
  });

  it("opens format 1 whole", async () => {
    const { source, open, storage } = demoStore();
    source.check.mockImplementation(never);
    storage.setItem(
      "refundkit:return:k1",
      `{"format":1,"record":{"id":"k1","revision":2,"account":"alice","startedAt":1900000000000,"step":"submitted",
        "ticket":"t","payout":{"value":{"$bigint":"5"},"decimals":0,"symbol":"C","currency":"c"},
        "explorerUrl":"https://explorer.example/t","lines":[{"key":"demo:0:prints:9007199254740993",
        "item":{"chainId":0,"contract":"prints","tokenId":{"$bigint":"9007199254740993"},"name":"Dune"},
        "quantity":{"$bigint":"2"},"window":{"status":"open","deadline":{"at":1900000001000,"estimated":false}}}]}}`,
    );
    expect(open().returns()).toMatchObject([
      {
        id: "k1",
        lines: [{ item: { tokenId: 9007199254740993n, name: "Dune" }, quantity: 2n }],
        state: { status: "pending", step: "submitted", explorerUrl: "https://explorer.example/t" },
      },
    ]);
    await pass(100);
    expect(source.check.mock.calls[0][0]).toBe("t");
  });
});
