import {
  createRefundStore,
  describeRefund,
  describeResale,
  describeResaleLine,
  isRefundable,
  isReturned,
  isSettled,
  RefundError,
} from "refundkit/core";
import { demoSource } from "refundkit/testing";
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { DAY, demoStore, mount } from "../support/demo";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());
const pass = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);
const outage = () => Promise.reject(new Error("502"));

const ether = (tenths) => ({ value: BigInt(tenths) * 10n ** 17n, decimals: 18, symbol: "ETH", currency: "eth" });
const PAID = { payout: ether(10), quoted: ether(10) };
const FIFTH = { payout: ether(2), quoted: ether(10) };
const [UNPAID, LOCKED, BARRED, UNKNOWN] = ["seller-cannot-pay", "locked", "not-eligible", "unknown"].map((reason) => ({
  reason,
}));
const itemOf = (tokenId, more?) => ({ chainId: 1, contract: "prints", tokenId, ...more });

/** A source that says what `chain` holds. Every read finds a new block. */
function scripted({ account = null, ...given } = {}) {
  const window = { status: "open", deadline: { at: Date.now() + 14 * DAY, estimated: false } };
  const chain = { height: 100, checkable: true, facts: {}, trials: { holder: PAID, nextOwner: PAID }, ...given };
  const source = {
    ...demoSource(),
    subscribe: undefined,
    inspect: undefined,
    read: vi.fn(async (items) => ({
      height: ++chain.height,
      now: Date.now(),
      minedAt: chain.minedAt ?? Date.now(),
      checkable: chain.checkable,
      facts: items.map(() => ({ window, isHolder: !!account, ...chain.facts })),
    })),
    dryRun: vi.fn(async (offers) =>
      offers.map(({ quick }) => (quick && chain.trials.holder?.reason ? {} : chain.trials)),
    ),
    prepare: vi.fn(async (lines) => ({ calls: [{ lines, payout: ether(10) }], refused: [], warnings: [] })),
  };
  const events = [];
  const open = (more?) => {
    const store = createRefundStore({
      source,
      account,
      storage: null,
      onEvent: (event) => events.push(event),
      ...more,
    });
    onTestFinished(store.destroy);
    return store;
  };
  return { chain, source, events, open, store: open() };
}

/** As a badge in view does. */
function show(store, item, sale?) {
  const watcher = store.watch(item, { sale });
  watcher.subscribe(() => {});
  return Object.assign(() => watcher.getSnapshot(), { leave: watcher.check({ button: false }), watcher });
}

const badgeOf = (result) =>
  [describeRefund(result).badge].map(({ label, detail }) => (detail ? `${label}: ${detail}` : label))[0];

describe("a visitor's card", () => {
  // prettier-ignore
  it.each([
    ["is paid", undefined, { holder: PAID }, /^Refundable until [^:]*$/, true, "a return paid 1 ETH"],
    ["pays nobody", undefined, { holder: UNPAID, nextOwner: UNPAID }, /^Can’t be returned right now$/, false, "would not have been paid"],
    ["refuses only the escrow that holds it", undefined, { holder: UNKNOWN, nextOwner: PAID }, /^Refundable until/, true, "a return paid 1 ETH"],
    ["refuses its holder, and cannot be transferred", undefined, { holder: UNKNOWN }, /^Refundable until/, true, "couldn’t check"],
    ["is locked for everyone", "resale", { holder: LOCKED, nextOwner: LOCKED }, /^Can’t be returned right now: Locked$/, false, "locked or paused"],
    ["is locked, transfers too", "resale", { holder: LOCKED }, /^Refundable until.*: Locked$/, true, "locked or paused"],
    ["pays a fifth", "resale", { holder: FIFTH, nextOwner: FIFTH }, /: Pays only 0.2 ETH$/, true, "paid only 0.2 ETH. The seller lists 1 ETH"],
    ["pays only its first buyer", "resale", { holder: PAID, nextOwner: BARRED }, /^Final sale$/, false, "can’t be returned"],
    ["pays its next owner nothing", "resale", { holder: PAID, nextOwner: UNPAID }, /^Final sale$/, false, "can’t be returned"],
    ["pays only its first buyer, who keeps it", undefined, { holder: PAID, nextOwner: BARRED }, /^Refundable until/, true, "paid 1 ETH"],
    ["passes unmeasured", undefined, { holder: { payout: null } }, /^Refundable until/, true, "couldn’t check"],
    ["cannot be checked", "primary", {}, /^Refundable until/, true, "couldn’t check"],
  ])("for an item that %s", async (_, sale, trials, badge, refundable, sentence) => {
    const card = show(scripted({ trials }).store, itemOf(1), sale);
    await pass();
    const { terms, countdown } = describeRefund(card());
    expect(badgeOf(card())).toMatch(badge);
    expect([isRefundable(card()), !!countdown, isSettled(card())]).toEqual([refundable, refundable, true]);
    expect(terms.join(" ")).toContain(sentence);
  });

  it.each([
    [{ holder: FIFTH, nextOwner: FIFTH }, "A return pays you 0.2 ETH", /comes with this item.*would pay you 0.2 ETH/],
    [{ holder: PAID, nextOwner: BARRED }, "Refund doesn’t pass to you", /This resale is final/],
    [{ holder: PAID }, "Return right may not pass to you", /can’t tell/],
    [{ holder: LOCKED }, "Locked, so no returns for now", /can’t tell/],
    [{ holder: UNPAID, nextOwner: UNPAID }, "A return wouldn’t be paid", /^$/],
  ])("words a resale, case %#", async (trials, line, note) => {
    const card = show(scripted({ trials }).store, itemOf(1), "resale");
    await pass();
    expect(describeResaleLine(card().state)).toBe(line);
    expect(describeResale(card().state).join(" ")).toMatch(note);
  });

  it("says that returns aren't open where a call with no date refuses everyone", async () => {
    const facts = { window: { status: "open", deadline: null } };
    const card = show(scripted({ facts, trials: { holder: UNKNOWN, nextOwner: UNKNOWN } }).store, itemOf(1));
    await pass();
    expect([badgeOf(card()), isRefundable(card())]).toEqual(["Returns aren’t open right now", false]);
  });

  it("is unavailable, with the source's error, where the call turns out to be no return", async () => {
    const cause = new RefundError("needs-setting", "It pays and takes nothing.");
    const card = show(scripted({ trials: { holder: { reason: "unreadable", cause } } }).store, itemOf(1));
    await pass();
    expect(card()).toEqual({ status: "unavailable", error: cause });
  });

  it("does not hold an earlier buyer's closed window against a mint", async () => {
    const expired = { reason: "expired" };
    const { store } = scripted({ facts: { window: null }, trials: { holder: expired, nextOwner: expired } });
    const card = show(store, itemOf(undefined, { terms: { days: 14 } }), "primary");
    await pass();
    expect([badgeOf(card()), card().state.check]).toEqual(["Refundable for 14 days", "unavailable"]);
  });

  it("warns on a mint page whose escrow is empty", async () => {
    const { store } = scripted({ facts: { window: null }, trials: { holder: UNPAID, nextOwner: UNPAID } });
    const card = show(store, itemOf(undefined, { terms: { days: 14 } }), "primary");
    await pass();
    expect(describeRefund(card()).terms).toEqual([
      "When we checked just now, a return of this item would not have been paid.",
    ]);
  });

  it("is unavailable where `terms` promise a refund that the token shows no sign of", async () => {
    const { store } = scripted({ facts: { window: { status: "none", deadline: null }, noRefundCall: true } });
    const results = await store.load([{ days: 14 }, "final-sale", undefined].map((terms) => itemOf(1, { terms })));
    expect(results.map(({ status }) => status)).toEqual(["unavailable", "non-refundable", "non-refundable"]);
    expect(results[0].error.message).toContain("refundContract");
  });
});

it.each([UNPAID, LOCKED])(
  "shows a holder no green badge or countdown above a button that says $reason",
  async (holder) => {
    const card = mount(scripted({ account: "alice", trials: { holder } }).store, itemOf(1));
    await pass();
    expect(describeRefund(card.watcher.getSnapshot())).toMatchObject({
      badge: { label: "Can’t be returned right now", tone: "waiting" },
      countdown: undefined,
      button: { kind: "blocked" },
    });
  },
);

describe("when it checks", () => {
  it("shows the badge first, and gives up on a check that never answers", async () => {
    const { source, store } = scripted();
    source.dryRun.mockImplementation(() => new Promise(() => {}));
    const card = show(store, itemOf(1), "resale");
    await pass();
    expect([isRefundable(card()), isSettled(card())]).toEqual([true, false]);
    await pass(15_100);
    expect([isRefundable(card()), card().state.check]).toEqual([true, "unavailable"]);
  });

  it("changes nothing for an outage, and reports it once", async () => {
    const { source, store, events } = scripted({ trials: { holder: FIFTH } });
    const card = show(store, itemOf(1));
    await pass();
    source.dryRun.mockImplementation(outage);
    await pass(60_000);
    expect([card().state.payout, events.length]).toEqual([ether(2), 1]);
  });

  it("does not call a resale final when the escrow is refilled", async () => {
    const { chain, store } = scripted({ trials: { holder: UNPAID, nextOwner: UNPAID } });
    const card = show(store, itemOf(1), "resale");
    await pass();
    chain.trials = { holder: PAID };
    await pass(13_000);
    expect(card().state).toMatchObject({ status: "open", resale: "unknown" });
  });

  it("makes a checkout wait for an answer of its own", async () => {
    const { chain, store } = scripted();
    const card = show(store, itemOf(1), "resale");
    await pass();
    chain.trials = { holder: FIFTH, nextOwner: FIFTH };
    card.watcher.check({ button: false, fresh: true });
    expect([isSettled(card()), card().state.payout]).toEqual([false, ether(10)]);
    await pass();
    expect([isSettled(card()), card().state.payout]).toEqual([true, ether(2)]);
  });

  it("never does for `load`, nor for a badge whose facts are an indexer's, but does for its button", async () => {
    const { source, store } = scripted({ account: "alice", checkable: undefined });
    await store.load([itemOf(1)]);
    const card = show(store, itemOf(1));
    await pass(60_000);
    expect([source.dryRun.mock.calls, source.prepare.mock.calls, card().state.check]).toEqual([[], [], "unavailable"]);
    card.watcher.check();
    expect(card().state.eligibility).toBe("checking");
    await pass();
    expect(card().state.eligibility).toBe("eligible");
  });

  it("asks `prepare` for a button that the bulk dry run could not tell of", async () => {
    const card = mount(scripted({ account: "alice", trials: {} }).store, itemOf(1));
    await pass();
    expect(card.state().eligibility).toBe("eligible");
  });

  it("asks a source that has only `inspect` about a resale", async () => {
    const { source, open } = scripted({ checkable: undefined });
    const inspect = async () => ({ resale: "ends", pays: true });
    const card = show(open({ source: { ...source, dryRun: undefined, inspect } }), itemOf(1), "resale");
    await pass();
    expect(badgeOf(card())).toBe("Final sale");
  });

  it("warns a visitor, through a source that has only `inspect`, of a holder who would not be paid", async () => {
    const { source, open } = scripted({ checkable: undefined });
    const inspect = async () => ({ resale: "unknown", pays: false });
    const card = mount(open({ source: { ...source, dryRun: undefined, inspect } }), itemOf(1));
    await pass();
    expect(describeRefund(card.state()).terms[0]).toContain("would not have been paid");
  });

  it("keeps what quantity a payout is for after a preview", async () => {
    const { store, divisible } = demoStore();
    const card = mount(store, divisible);
    await pass();
    await store.preview([{ item: divisible }]);
    expect(card.state().payout.quantity).toEqual(divisible.quantity);
  });

  it("names the newest block seen", async () => {
    const { chain, source, store } = scripted();
    await store.load([itemOf(1)]);
    chain.height = 500;
    await store.load([itemOf(2)]);
    show(store, itemOf(1));
    await pass();
    expect(source.dryRun.mock.calls[0][1].height).toBe(501);
  });

  it("asks only for the first screen, and then for several screens at a time", async () => {
    const { source, store } = scripted();
    const watchers = Array.from({ length: 200 }, (_, id) => store.watch(itemOf(id), { sale: "resale" }));
    for (const watcher of watchers) watcher.subscribe(() => {});
    for (let top = 0; top < 200; top += 8) {
      const screen = watchers.slice(top, top + 8);
      const leave = screen.map((watcher) => watcher.check({ button: false }));
      await pass();
      expect(screen.every((watcher) => watcher.getSnapshot().state.resale === "transfers")).toBe(true);
      for (const release of leave) release();
    }
    expect(source.dryRun.mock.calls.map(([offers]) => offers.length)).toEqual([8, 48, 48, 48, 48]);
  });

  it("tries all refusals at each poll, at most one of them thoroughly, and lifts them together", async () => {
    const { chain, source, store } = scripted({ account: "alice", trials: { holder: UNPAID } });
    const cards = Array.from({ length: 24 }, (_, id) => mount(store, itemOf(id)));
    await pass(300_000);
    const rechecks = source.dryRun.mock.calls.slice(2).map(([offers]) => offers.filter(({ quick }) => !quick));
    expect(Math.max(...rechecks.map(({ length }) => length))).toBe(1);
    expect(new Set(rechecks.flat().map(({ item }) => item.tokenId)).size).toBeGreaterThan(5);
    chain.trials = { holder: PAID };
    await pass(12_100);
    expect(cards.map((card) => card.state().eligibility)).toEqual(cards.map(() => "eligible"));
  });
});

describe("a lower block", () => {
  it.each([
    ["an earlier time is a node that lags", -60_000, "open"],
    ["a later time is a chain that was reset", 60_000, "non-refundable"],
  ])("with %s", async (_, later, status) => {
    const { chain, store } = scripted();
    const card = show(store, itemOf(1));
    await pass();
    Object.assign(chain, { height: 3, minedAt: Date.now() + later, facts: { used: true } });
    await store.load([itemOf(2)]);
    await pass(later > 0 ? 0 : 13_000);
    expect(card().status).toBe(status);
  });
});

describe("an item's identity", () => {
  it("is the source's key, even for a field that only the source knows", () => {
    const { source, open } = scripted();
    const store = open({ source: { ...source, key: (item) => source.key(item) + item.seat } });
    const [first, second] = ["a", "b"].map((seat) => store.watch(itemOf(1, { seat })));
    expect(first.key).not.toBe(second.key);
  });

  it("tells apart items that the source refuses", () => {
    const { store } = scripted();
    expect(new Set([1, 2, 3].map((id) => store.watch(itemOf(id, { chainId: "x" })).key)).size).toBe(3);
  });
});

it("calls a returned item returned, before and after Dismiss", async () => {
  const { store, refundable } = demoStore();
  const card = mount(store, refundable);
  const ending = store.preview([{ item: refundable }]).then(store.requestReturn);
  await pass(5_000);
  await ending;
  for (const step of [() => {}, () => store.dismiss(refundable)]) {
    step();
    expect([badgeOf(card.state()), isReturned(card.state())]).toEqual(["Returned", true]);
  }
});

it("loads for nobody when the wallet reports a malformed account", async () => {
  const { open, events, demo, refundable } = demoStore();
  const [{ state }] = await open({ wallet: demo.wallet(" ") }).load([refundable]);
  expect([state.eligibility, events[0].error.code]).toEqual(["not-connected", "invalid-account"]);
});

it("tells the other listeners when one throws", async () => {
  const logged = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => logged.mockRestore());
  const { store, wallet, refundable } = demoStore();
  const [watcher, told] = [store.watch(refundable), [vi.fn(), vi.fn()]];
  [store, watcher].forEach(({ subscribe }, index) => [subscribe(() => expect.unreachable()), subscribe(told[index])]);
  await pass();
  wallet.switchAccount("bob");
  await pass();
  expect(told.map(({ mock }) => mock.calls.length > 0)).toEqual([true, true]);
  expect(watcher.getSnapshot().state.eligibility).toBe("not-holder");
});
