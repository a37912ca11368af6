import fc from "fast-check";
import { compareByDeadline, deriveRefundState, describeRefund, isRefundable } from "refundkit/core";
import { sampleStates } from "refundkit/testing";
import { describe, expect, it } from "vitest";

const END = Date.UTC(2030, 0, 15);
const exact = { at: END, estimated: false };
const open = { status: "open", deadline: exact };
const estimate = { status: "open", deadline: { at: END, estimated: true } };
const none = { status: "none", deadline: null };
const amount = (value) => ({ value, decimals: 0, symbol: "C", currency: "c" });
const held = (window, more?) => ({ facts: { window, isHolder: true, ...more } });
const unheld = (window, more?) => ({ facts: { window, isHolder: false, ...more } });
const tried = (step, more?) => ({ attempt: { step, window: open, ...more } });
const base = { now: END - 1000, connected: true, verdict: "eligible", ...held(open) };

describe("deriveRefundState", () => {
  // prettier-ignore
  it.each([
    ["no facts", { facts: undefined }, "loading"],
    ["no facts and a failed read", { facts: undefined, failed: true }, "unavailable"],
    ["terms while the chain is unread", { facts: undefined, terms: "final-sale" }, "loading"],
    ["an outage with facts known", { failed: true }, { status: "open", eligibility: "eligible" }],
    ["an outage past the deadline", { failed: true, now: END + 1 }, { status: "expired" }],
    ["the last accepted moment", { now: END }, { status: "open", eligibility: "eligible" }],
    ["one millisecond later", { now: END + 1 }, { status: "expired", window: { status: "closed", deadline: exact } }],
    ["a window the chain closed early", held({ ...open, status: "closed" }), { status: "expired" }],
    ["an estimated date that has passed", { ...held(estimate), now: END + 1 }, { status: "open", eligibility: "checking" }],
    ["a device clock past the deadline", { latest: END + 1 }, { status: "open", eligibility: "checking" }],
    ["no date", { ...held({ status: "open", deadline: null }), now: END * 2 }, { status: "open", eligibility: "eligible" }],
    ["no wallet", { connected: false, ...unheld(open) }, { eligibility: "not-connected" }],
    ["someone else's item", unheld(open), { eligibility: "not-holder" }],
    ["no dry run yet", { verdict: undefined }, { eligibility: "checking" }],
    ["a dry run that failed", { verdict: "unavailable" }, { eligibility: "unavailable" }],
    ["a dry run that refused", { verdict: { blocked: "locked" } }, { eligibility: "blocked", reason: "locked" }],
    ["a window that opens on a condition", held({ ...open, opens: null }), { reason: "not-open-yet" }],
    ["a window that opens later", held({ ...open, opens: { ...exact, at: END - 999 } }), { reason: "not-open-yet" }],
    ["a window that has just opened", held({ ...open, opens: { ...exact, at: END - 1000 } }), { eligibility: "eligible" }],
    ["an estimated opening that has passed", held({ ...open, opens: { at: 0, estimated: true } }), { reason: "not-open-yet" }],
    ["no window", held(none), { status: "non-refundable", reason: "not-eligible" }],
    ["a spent right", held(open, { used: true }), { status: "non-refundable", reason: "already-used" }],
    ["no purchase and no terms", unheld(null), "unavailable"],
    ["no purchase, in days", { ...unheld(null), terms: { days: 14 } }, { status: "open", window: { days: 14 } }],
    ["no purchase, until a date gone by", { ...unheld(null), terms: { until: END - 1001 } }, { status: "expired" }],
    ["no purchase, a final sale", { ...unheld(null), terms: "final-sale" }, { status: "non-refundable" }],
    ["terms against the chain's word", { ...held(none), terms: { days: 14 } }, { status: "non-refundable" }],
    ["another account's facts", { foreign: true }, { status: "open", isHolder: false, eligibility: "checking" }],
    ["another account's own window", { foreign: true, ...held(open, { personal: true }) }, "loading"],
    ["a return in flight", tried("submitted"), { status: "pending", step: "submitted" }],
    ["a return in flight past the deadline", { ...tried("submitted"), now: END + 1 }, { status: "pending", window: { status: "closed" } }],
    ["a return in flight with no facts", { ...tried("signing"), facts: undefined }, { status: "pending", window: open }],
    ["a completed return", { ...tried("completed"), ...unheld(null) }, { status: "pending", step: "completed" }],
    ["a completed return on older facts", tried("completed", { newerThanFacts: true }), { step: "completed", isHolder: false }],
    ["a dismissed return on older facts", tried("completed", { newerThanFacts: true, dismissed: true }), "loading"],
    ["a dismissed return of a burned token", { ...tried("completed", { dismissed: true }), ...unheld(null), terms: { days: 14 } }, { reason: "already-used" }],
    ["a dismissed return in a sale that is still open", { ...tried("completed", { dismissed: true }), ...unheld(open, { absent: true }) }, { reason: "already-used" }],
    ["a token sale after returning all", { ...tried("completed", { dismissed: true }), ...unheld(null, { personal: true }), terms: { days: 14 } }, { status: "open" }],
    ["a partial return", { ...tried("completed", { paid: amount(1n) }), ...held(open, { returnable: amount(5n) }) }, { status: "open", lastReturn: { paid: amount(1n) } }],
    ["a return of all that could go back", { ...tried("completed"), ...held(open, { returnable: amount(0n) }) }, { step: "completed" }],
    ["a rejection that can pass", tried("rejected", { reason: "dropped" }), { status: "rejected", canRetry: true }],
    ["a rejection with no dry run", { ...tried("rejected", { reason: "dropped" }), verdict: undefined }, { canRetry: false }],
    ["a rejection past the deadline", { ...tried("rejected", { reason: "dropped" }), now: END + 1 }, { canRetry: false, window: { status: "closed" } }],
    ["a return that was not paid", tried("rejected", { reason: "not-paid" }), { canRetry: false }],
    ["a rejection with no facts", { ...tried("rejected"), facts: undefined }, "loading"],
    ["a rejection in an outage with no facts", { ...tried("rejected"), facts: undefined, failed: true }, "unavailable"],
    ["a rejection of an item that can no longer be read", { ...tried("rejected"), facts: undefined, failed: true, unreadable: true }, { status: "rejected", restUnknown: true }],
    ["a rejection of a token since burned", { ...tried("rejected"), ...unheld(null) }, { status: "rejected", window: none }],
    ["a rejection by an escrow that now shows nothing", { ...tried("rejected", { reason: "locked" }), facts: { window: null, isHolder: false, personal: true } }, { status: "rejected", restUnknown: true, canRetry: false }],
    ["an unpaid return that left no purchase to read", { ...tried("rejected", { reason: "not-paid" }), facts: { window: null, isHolder: false, personal: true } }, { status: "rejected", reason: "not-paid" }],
    ["a rejection with a refusal since", { ...tried("rejected"), verdict: { blocked: "not-eligible" } }, { blocked: "not-eligible", canRetry: false }],
    ["a divisible item's return in an outage", { ...tried("completed", { divisible: true }), facts: undefined, failed: true }, { step: "completed", restUnknown: true }],
    ["a claim found on the chain", unheld(null, { claim: { ready: false, at: exact, amount: amount(3n) } }), { status: "pending", step: "waiting", claimableAt: exact, due: amount(3n) }],
    ["a claim that is due", unheld(open, { used: true, claim: { ready: true } }), { status: "pending", step: "claimable" }],
    ["a claim that has come due since the return", { ...tried("waiting"), ...unheld(null, { claim: { ready: true } }) }, { step: "claimable" }],
    ["a claim that is being sent", { ...tried("submitted"), ...unheld(null, { claim: { ready: true } }) }, { step: "submitted" }],
    ["another account's claim", { foreign: true, ...unheld(open, { claim: { ready: true } }) }, { status: "open" }],
    ["a return that left the item voided", { ...tried("completed", { item: "voided" }), ...held({ ...open, status: "closed" }) }, { step: "completed" }],
    ["a dismissed return of an item left voided", { ...tried("completed", { dismissed: true }), ...held({ ...open, status: "closed" }) }, { returned: true }],
    ["a dismissed rejection", tried("rejected", { dismissed: true }), { status: "open" }],
  ])("%s", (_, change, expected) => {
    const state = deriveRefundState({ ...base, ...change });
    if (typeof expected === "string") expect(state).toBe(expected);
    else expect(state).toMatchObject(expected);
  });
});

describe("for any facts, return and time", () => {
  const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
  const time = fc.integer({ min: END - 3, max: END + 3 });
  const date = fc.record({ at: time, estimated: fc.boolean() });
  const window = fc.record(
    { status: fc.constantFrom("open", "open", "closed", "none"), deadline: fc.option(date), opens: fc.option(date) },
    { requiredKeys: ["status", "deadline"] },
  );
  const inputs = fc.record({
    now: time,
    latest: maybe(time),
    facts: maybe(fc.record({ window: fc.option(window), isHolder: fc.boolean(), used: maybe(fc.boolean()) })),
    failed: fc.boolean(),
    foreign: maybe(fc.boolean()),
    connected: fc.boolean(),
    terms: maybe(fc.constantFrom("final-sale", { days: 3 }, { until: END })),
    verdict: fc.constantFrom("eligible", "eligible", "unavailable", { blocked: "locked" }, undefined),
    attempt: maybe(
      fc.record({
        step: fc.constantFrom("signing", "submitted", "confirmed", "completed", "rejected"),
        window,
        reason: fc.constantFrom("dropped", "expired"),
        dismissed: fc.boolean(),
        newerThanFacts: fc.boolean(),
      }),
    ),
  });
  /** Checks each case that `applies` picks, and that there were enough of them to mean something. */
  const holds = (applies, check) => {
    const cases = fc.sample(inputs, { seed: 5507, numRuns: 30_000 }).map((given) => [given, deriveRefundState(given)]);
    const picked = cases.filter(([given, state]) => applies(given, state));
    expect(picked.length).toBeGreaterThan(50);
    for (const [given, state] of picked) check(given, state);
  };

  it("offers a return only to the holder, inside the window, after a dry run", () => {
    holds(
      (_, state) => state.eligibility === "eligible" || state.canRetry,
      ({ facts, now, latest = now, verdict, connected, foreign }, state) => {
        expect([facts.isHolder, connected, !foreign, !facts.used, verdict]).toEqual([
          true,
          true,
          true,
          true,
          "eligible",
        ]);
        expect(facts.window?.status ?? "open").toBe("open");
        expect(Math.max(now, latest)).toBeLessThanOrEqual(state.window.deadline?.at ?? Infinity);
      },
    );
  });

  it("never words an unknown as a state", () => {
    holds(
      ({ facts, attempt, terms }) => !attempt && (!facts || (!facts.window && !facts.used && !terms)),
      (_, state) => {
        expect(["loading", "unavailable"]).toContain(state);
        expect(JSON.stringify(describeRefund(state))).not.toMatch(/final sale|refundable|request return/i);
      },
    );
  });

  it("calls nothing refundable without facts, whatever return there is", () => {
    holds(
      ({ facts, attempt }) => !facts && attempt,
      (_, state) => expect(JSON.stringify(describeRefund(state))).not.toMatch(/final sale|refundable|return by/i),
    );
  });

  it("lets no estimate close a window", () => {
    holds(
      ({ facts, attempt }) =>
        !attempt && !facts?.used && facts?.window?.status === "open" && facts.window.deadline?.estimated,
      (_, state) => expect(state.status).toBe("open"),
    );
  });

  it("never gives a refundable item and a final sale the same badge", () => {
    holds(
      (_, state) => ["open", "expired", "non-refundable"].includes(state.status) && !state.returned,
      (_, state) => expect(describeRefund(state).badge.label === "Final sale").toBe(state.status !== "open"),
    );
  });
});

it("sorts by deadline, with final sales and then unknowns last", () => {
  const order = ["lastHour", "lastDay", "open", "noDate", "expired", "loading"].map((name) => sampleStates[name].state);
  expect(order.toReversed().sort(compareByDeadline)).toEqual(order);
  expect(order.map(isRefundable)).toEqual([true, true, true, true, false, false]);
  expect([sampleStates.opensLater, sampleStates.pending, sampleStates.rejected].map(isRefundable)).toEqual([
    false,
    false,
    true,
  ]);
});
