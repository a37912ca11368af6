import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import format1 from "../fixtures/format-1.json";
import { DAY, demoStore, HOUR, mount, prints } from "../support/demo";
import { memoryStorage } from "../support/storage";

beforeEach(() => void vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) }));
afterEach(() => void vi.useRealTimers());
const pass = (milliseconds = 500) => vi.advanceTimersByTimeAsync(milliseconds);
const textsOf = (storage) => Array.from({ length: storage.length }, (_, index) => storage.getItem(storage.key(index)));
const [COMPLETED, , ABANDONED, SUBMITTED] = Object.values(format1.demo);

async function request(store, item, quantity?) {
  void store.requestReturn(await store.preview([{ item, quantity }]));
  await pass();
}

/** Stores a copy of a released record under another id, with changes. */
function copy(storage, text, id, changes?) {
  const { format, record } = JSON.parse(text);
  storage.setItem(`refundkit:return:${id}`, JSON.stringify({ format, record: { ...record, id, ...changes } }));
}

describe("records that 0.1.1 wrote", () => {
  it("open whole, and those in flight go on from their tickets", async () => {
    const { source, open, storage, returned } = demoStore();
    for (const [key, text] of Object.entries(format1.demo)) storage.setItem(key, text);
    vi.setSystemTime(JSON.parse(SUBMITTED).record.startedAt);
    const store = open();
    expect(store.returns()).toMatchObject([
      { state: { step: "submitted", slow: true }, agreed: { value: 80_000_000_000_000_000n } },
      { state: { step: "submitted" }, abandoned: true },
      { state: { status: "rejected", reason: "dropped" }, lines: [{ item: { name: "Tide #2" } }] },
      { state: { step: "completed" }, paid: { value: 200_000_000_000_000_000n }, lines: [{ quantity: 40_000_000n }] },
    ]);
    const { id, ticket } = JSON.parse(SUBMITTED).record;
    source.check.mockImplementation(async (asked) =>
      asked === ticket ? { step: "completed", height: 1, final: true } : { step: "submitted" },
    );
    await pass();
    expect([returned.map((each) => each.id), store.returns().length]).toEqual([[id], 4]);
  });
});

describe("finished returns", () => {
  function hoard(storage) {
    const ticket = "t".repeat(1_200);
    for (let id = 0; id < 2_402; id++) copy(storage, COMPLETED, `old${id}`, { ticket, startedAt: Date.now() - id });
    copy(storage, SUBMITTED, "inFlight", { startedAt: 1 });
    copy(storage, ABANDONED, "abandoned", { startedAt: 1 });
    copy(storage, COMPLETED, "notFinal", { startedAt: 1, final: false });
  }
  const LIVE = ["inFlight", "abandoned", "notFinal"];

  it("shrink to the newest receipts, and nothing live is dropped, even by clearReturns", async () => {
    const { source, open, storage } = demoStore();
    source.check.mockRejectedValue(new Error("429"));
    hoard(storage);
    const store = open();
    const ids = () => store.returns().map(({ id }) => id);
    await pass();
    expect(textsOf(storage).join("").length).toBeLessThan(270_000);
    expect(ids().length).toBeGreaterThan(300);
    expect([ids()[0], ...ids().slice(-3)]).toEqual(["old0", ...LIVE]);
    expect(open().returns()[0]).toEqual(store.returns()[0]);
    store.clearReturns();
    expect([ids(), storage.length]).toEqual([LIVE, 3]);
  });

  it("make room for a new return when the storage is full", async () => {
    const { demo, open, events, refundable } = demoStore({ outcome: "stuck" });
    const storage = memoryStorage();
    for (const id of ["a", "b"]) copy(storage, COMPLETED, id);
    const store = open({ storage });
    await pass();
    const { setItem } = storage;
    storage.setItem = (key, text) => {
      if (storage.length === 2 && !storage.getItem(key)) throw new DOMException("full", "QuotaExceededError");
      setItem(key, text);
    };
    await request(store, refundable);
    expect(open({ storage }).returns()[0].state.step).toBe("submitted");
    expect([events.filter(({ error }) => error), demo.refunded("alice")]).toEqual([[], 0n]);
  });

  it("that are not yet final are all checked in the same few ticks", async () => {
    const { source, open, storage } = demoStore();
    for (let id = 0; id < 200; id++) {
      const changes = { final: false, endedAt: Date.now() - id * 500, ticket: `t${id}`, transaction: `t${id}` };
      copy(storage, COMPLETED, `r${id}`, changes);
    }
    const ticks = new Set();
    source.check.mockImplementation(async (transaction) => {
      ticks.add(Math.floor(Date.now() / 1_000));
      return { step: "completed", height: 1, final: false, transaction };
    });
    open();
    await pass(60_000);
    expect(ticks.size).toBeLessThanOrEqual(4);
    expect(source.check.mock.calls.length).toBeGreaterThanOrEqual(400);
  });
});

describe("a stored return", () => {
  it("keeps the fields by which a source tells items apart, and no others", async () => {
    const { demo, source, open, storage, refundable } = demoStore({ outcome: "stuck" });
    const custom = { ...source, key: (item) => `${demo.key(item)}/${item.seat.row}` };
    const [front, back] = [1, 2].map((row) => ({ ...refundable, seat: { row }, secret: "hunter2" }));
    await request(open({ source: custom }), front);
    const results = await open({ source: custom }).load([front, back]);
    expect(results.map(({ status }) => status)).toEqual(["pending", "open"]);
    expect(textsOf(storage).join()).not.toContain("hunter2");
  });

  it.each([
    ["lower", 0],
    ["higher", 40],
  ])("says nothing of a token bought on a chain that was reset and is now %s", async (_, blocks) => {
    const { demo, store, storage, refundable } = demoStore();
    prints(demo, 10);
    await request(store, refundable);
    await pass(1_000);
    const reset = demoStore();
    prints(reset.demo, blocks);
    const card = mount(reset.open({ storage }), reset.refundable);
    await pass();
    expect(card.state()).toMatchObject({ status: "open", eligibility: "eligible" });
    expect(card.state().lastReturn).toBeUndefined();
  });

  it("still outranks a node that is a block behind", async () => {
    const { demo, source, store, open, refundable } = demoStore();
    const before = await demo.read([refundable], { account: "alice" });
    await request(store, refundable);
    source.read.mockResolvedValue(before);
    const [{ state }] = await open().load([refundable]);
    expect(state.step).toBe("completed");
  });

  it("says nothing of a new lot", async () => {
    const { demo, store, divisible } = demoStore();
    const card = mount(store, divisible);
    await request(store, divisible);
    expect(card.state().step).toBe("completed");
    demo.set({ ...divisible, deadline: demo.now() + DAY });
    await pass(HOUR);
    expect([card.state().status, card.state().lastReturn]).toEqual(["open", undefined]);
  });
});
