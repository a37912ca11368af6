import { describePlan, describeRefund, toJsonSafe } from "refundkit/core";
import { samplePlans } from "refundkit/testing";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { describeExpectedSteps } from "../../src/copy/plan";
import { DAY, demoStore, HOUR, mount, prints } from "../support/demo";

beforeEach(() => void vi.useFakeTimers({ now: Date.UTC(2030, 0, 1) }));
afterEach(() => void vi.useRealTimers());
const pass = (milliseconds = 500) => vi.advanceTimersByTimeAsync(milliseconds);
const never = () => new Promise(() => {});
const PRICE = 80_000_000_000_000_000n;

/** Lets time pass for a call to the store. Gives its answer, or nothing if it is still waiting. */
async function settle(call) {
  let answer;
  void call.then((value) => (answer = value));
  await pass(3_000);
  return answer;
}

const request = async (store, items, options?) =>
  settle(store.requestReturn(await store.preview([items].flat().map((item) => ({ item }))), options));
const actionsSent = ({ send }) => send.mock.calls.map(([{ actions = ["return"] }]) => actions[0]);
const strip = (card) => describeRefund(card.state()).strip;
const offered = (card) => strip(card).actions.map(({ kind }) => kind);

/** Lets the wallet's first prompts through, and gives the next one this answer. */
function answerAfter({ demo, source }, count, answer) {
  for (let sent = 0; sent < count; sent++) source.send.mockImplementationOnce(demo.send);
  source.send.mockImplementationOnce(answer);
}

describe("each shape", () => {
  it.each([
    ["ticket", ["return"], /leaves your wallet/],
    ["keptTicket", ["return"], /The item stays in your wallet\./],
    ["crowdfund", ["return"], /nothing to hand back/],
    ["approveFirst", ["approve", "return"], /^First .* to take what you return/],
    ["approveAll", ["approve", "return", "revoke"], /any of your items.*take that approval back/],
    ["credit", ["return", "claim"], /second step/],
  ])("%s is announced, and seen through as one return", async (name, actions, words) => {
    const shop = demoStore();
    const { demo, source, store, returned } = shop;
    const item = shop[name];
    expect(describePlan(await store.preview([{ item }])).next.join(" ")).toMatch(words);
    const card = mount(store, item);
    expect(await request(store, item)).toMatchObject([{ step: "completed", paid: { value: PRICE } }]);
    expect(actionsSent(source)).toEqual(actions);
    expect([demo.refunded("alice"), demo.isApproved(item), returned.length]).toEqual([PRICE, false, 1]);
    expect(strip(card)).toMatchObject({ outcome: "completed", detail: undefined, actions: [{ kind: "dismiss" }] });
  });

  it("holds a falling refund to the least that was shown", async () => {
    const { demo, store, membership: item } = demoStore();
    const plan = await store.preview([{ item }]);
    expect(describePlan(plan)).toMatchObject({ totals: [expect.stringMatching(/^at least 0\.0335/)] });
    expect(describePlan(plan).next.join(" ")).toMatch(/no longer valid/);
    const stale = await store.preview([{ item }]);
    demo.advance(11 * 60_000);
    expect(await settle(store.requestReturn(stale))).toMatchObject([{ reason: "amount-changed" }]);

    const fresh = await store.preview([{ item }]);
    demo.advance(5 * 60_000);
    const [ending] = await settle(store.requestReturn(fresh));
    expect([ending.step, ending.agreed]).toEqual(["completed", undefined]);
    expect(demo.refunded("alice")).toBeGreaterThan(fresh.calls[0].payout.value);
  });

  it("is told by its rules before there is a plan", async () => {
    const { store, membership, paidLater } = demoStore();
    const results = await store.load([membership, paidLater]);
    const lastSteps = results.map(({ state }) => describeExpectedSteps({}, state.rules).slice(1).join(" "));
    expect(lastSteps).toEqual([
      expect.stringMatching(/^The item stays/),
      expect.stringMatching(/isn’t paid until you do\.$/),
    ]);
  });

  it("counts every prompt that follows now, where there are several returns", async () => {
    const { store, approveAll, paidLater } = demoStore();
    const { next } = describePlan(await store.preview([{ item: approveAll }, { item: paidLater }]));
    expect(next.join(" ")).toMatch(/Approvals needed: 4\./);
  });

  it("gives the listed sum beside a payout in another currency", () => {
    expect(describePlan(samplePlans.paysOtherCurrency)).toMatchObject({
      totals: [expect.stringMatching(/80.CRED/)],
      listed: [expect.stringMatching(/0\.08.ETH/)],
      warnings: [expect.stringMatching(/doesn’t pay in the currency/)],
    });
  });

  it("says that a fee may be covered, and gives none in the receipt", async () => {
    const { store, sponsored: item } = demoStore();
    expect(describePlan(await store.preview([{ item }])).fees).toEqual([expect.stringMatching(/may be covered/)]);
    await request(store, item);
    expect(store.returns()[0].fee).toBeUndefined();
  });
});

describe("an approval", () => {
  async function stopAfterApproval(answer = async () => "declined") {
    const shop = demoStore();
    answerAfter(shop, 1, answer);
    const ending = await request(shop.store, shop.approveAll);
    return { ...shop, ending, item: shop.approveAll };
  }

  it("stands if the buyer stops, and is taken back on request, after a reload too", async () => {
    const { demo, store, open, storage, item, ending } = await stopAfterApproval();
    expect(ending).toMatchObject([{ step: "approving", paused: true, approvalStands: true }]);
    store.destroy();
    const next = open();
    const card = mount(next, item);
    await pass(HOUR);
    next.clearReturns();
    expect(strip(card).detail).toMatch(/approval still stands/);
    expect(offered(card)).toEqual(["continueReturn", "revokeApproval", "dismiss"]);
    await settle(next.revokeApproval(item));
    expect([demo.isApproved(item), demo.refunded("alice"), storage.length]).toEqual([false, 0n, 0]);
    expect(card.state()).toMatchObject({ status: "open", eligibility: "eligible" });
  });

  it.each([
    ["goes on", (store, item) => settle(store.continueReturn(item))],
    ["asks anew", (store, item) => (store.dismiss(item), request(store, item))],
  ])("is given once and taken back at the end if the buyer %s", async (_, goOn) => {
    const { demo, source, store, item } = await stopAfterApproval();
    await goOn(store, item);
    expect(actionsSent(source)).toEqual(["approve", "return", "return", "revoke"]);
    expect([demo.isApproved(item), demo.refunded("alice"), store.returns().length]).toEqual([false, PRICE, 1]);
  });

  it("is offered back when the return then fails", async () => {
    const { demo, store, item } = await stopAfterApproval();
    const card = mount(store, item);
    demo.advance(15 * DAY);
    const ending = await settle(store.continueReturn(item));
    expect(ending).toMatchObject({ status: "rejected", reason: "expired", approvalStands: true });
    expect(offered(card)).toEqual(["revokeApproval", "dismiss"]);
    await settle(store.revokeApproval(item));
    expect([demo.isApproved(item), card.state().status]).toEqual([false, "expired"]);
  });

  it("is not asked for again while a reorg has undone it", async () => {
    const { demo, source, store, item } = await stopAfterApproval();
    demo.set(item);
    source.prepare.mockImplementation((lines, { account }) => demo.prepare(lines, { account }));
    await settle(store.continueReturn(item));
    expect(actionsSent(source)).toEqual(["approve", "return"]);
  });

  it("is no longer said to stand once it is gone from the chain", async () => {
    const { demo, store, item } = await stopAfterApproval();
    demo.set(item);
    await pass(70_000);
    expect(store.returns()).toEqual([]);
  });

  it("does not keep a paid return from reading complete", async () => {
    const shop = demoStore();
    const { demo, store, returned, approveAll: item } = shop;
    answerAfter(shop, 2, async () => "declined");
    const card = mount(store, item);
    expect(await request(store, item)).toMatchObject([{ step: "completed", approvalStands: true }]);
    const { transaction } = returned[0];
    await settle(store.revokeApproval(item));
    expect([demo.isApproved(item), returned.length, offered(card)]).toEqual([false, 1, ["dismiss"]]);
    expect(store.returns()).toMatchObject([{ transaction, paid: { value: PRICE }, transactions: { length: 3 } }]);
  });

  it.each([
    ["return", "approveAll"],
    ["claim", "credit"],
  ])("keeps following a %s that was given up on, and lands while the node is not answering", async (action, name) => {
    const shop = demoStore();
    const { demo, source, store, wallet, returned } = shop;
    const item = { ...shop[name], ...(action === "return" && { approval: "item" }) };
    demo.set(item);
    answerAfter(shop, 1, never);
    await request(store, item);
    await pass(90_000);
    store.startAgain(item);
    const [call] = source.send.mock.calls[1];
    source.check.mockImplementation((ticket) =>
      ticket === call.ticket ? Promise.reject(new Error("Down.")) : demo.check(ticket),
    );
    await demo.send(call, wallet);
    await pass(150_000);
    source.check.mockImplementation(demo.check);
    await pass(150_000);
    expect(store.returns()).toMatchObject([{ state: { step: "completed" }, paid: { value: PRICE } }]);
    expect(returned).toHaveLength(1);
  });

  it("lets a second prompt that was given up on still land, and counts it once", async () => {
    const { demo, source, store, wallet, returned, item } = await stopAfterApproval(never);
    await pass(90_000);
    store.startAgain(item);
    source.send.mockImplementationOnce(never);
    await settle(store.continueReturn(item));
    await demo.send(source.send.mock.calls[2][0], wallet);
    await pass(20_000);
    expect([demo.refunded("alice"), demo.isApproved(item), returned.length]).toEqual([PRICE, false, 1]);
    expect(store.returns()).toHaveLength(1);
  });
});

describe("a refund that is paid later", () => {
  it("waits, comes due, and completes only with the money", async () => {
    const { demo, source, store, open, returned, paidLater: item } = demoStore();
    expect(describePlan(await store.preview([{ item }])).next.at(-1)).toMatch(/isn’t paid at once\. From about/);
    expect(await request(store, item)).toMatchObject([{ step: "waiting", due: { value: PRICE } }]);
    expect(await settle(store.claim(item))).toMatchObject({ step: "waiting" });
    store.destroy();

    const next = open();
    const card = mount(next, item);
    await pass(HOUR);
    next.clearReturns();
    expect(offered(card)).toEqual([]);
    demo.advance(7 * DAY);
    await pass(70_000);
    expect([next.returns()[0].state.step, offered(card), returned]).toEqual(["claimable", ["claim"], []]);
    await Promise.all([settle(next.claim(item)), settle(next.claim(item))]);
    expect(actionsSent(source)).toEqual(["return", "claim"]);
    expect([card.state().step, demo.refunded("alice"), returned.length]).toEqual(["completed", PRICE, 1]);
  });

  it("is claimed on another device, and the first one stops offering it", async () => {
    const { demo, store, open, returned, refundable, paidLater: item } = demoStore();
    await request(store, item);
    demo.advance(7 * DAY);
    const elsewhere = open({ storage: null });
    expect(await settle(elsewhere.claim(refundable))).toBeNull();
    expect(await settle(elsewhere.claim(item))).toMatchObject({ step: "completed", paid: { value: PRICE } });
    await pass(70_000);
    expect([store.returns()[0].state.step, returned.length]).toEqual(["completed", 1]);
  });

  it("ends at once if the buyer claims what another device already has", async () => {
    const { demo, source, store, open, paidLater: item } = demoStore();
    await request(store, item);
    demo.advance(7 * DAY);
    const elsewhere = open({ storage: null }).claim(item);
    expect(await settle(elsewhere.then(() => store.claim(item)))).toMatchObject({ step: "completed" });
    expect(actionsSent(source)).toEqual(["return", "claim"]);
  });

  it("does not take a request that a reorg undid for a claim that was collected", async () => {
    const { demo, source, store, paidLater: item } = demoStore();
    await request(store, item);
    demo.set(item);
    source.check.mockResolvedValue({ step: "submitted" });
    expect(await settle(store.claim(item))).not.toMatchObject({ step: "completed" });
    await pass(70_000);
    expect(store.returns()[0].state.step).toBe("submitted");
  });

  it("stays claimable when its claim is declined or fails", async () => {
    const shop = demoStore();
    const { demo, store, credit: item } = shop;
    answerAfter(shop, 1, async () => "declined");
    expect(await request(store, item)).toMatchObject([{ step: "claimable" }]);
    demo.configure({ outcome: "seller-cannot-pay" });
    expect(await settle(store.claim(item))).toMatchObject({ step: "claimable" });
    expect(store.returns()[0].state.failure).toBe("seller-cannot-pay");
    demo.configure({ outcome: "completed" });
    await settle(store.claim(item));
    expect([demo.refunded("alice"), store.returns().length]).toEqual([PRICE, 1]);
  });

  it("shows a claim that has shrunk before it sends it", async () => {
    const { demo, source, store, paidLater: item } = demoStore();
    await request(store, item);
    demo.advance(7 * DAY);
    source.prepare.mockImplementation(async (...asked) => {
      const plan = await demo.prepare(...asked);
      return { ...plan, calls: [{ ...plan.calls[0], payout: { ...item.price, value: 1n } }] };
    });
    expect(await settle(store.claim(item))).toMatchObject({ failure: "amount-changed", due: { value: 1n } });
    expect(actionsSent(source)).toEqual(["return"]);
    expect(await settle(store.claim(item))).toMatchObject({ step: "completed" });
  });
});

describe("a reload", () => {
  it.each(
    [1, 2, 3].flatMap((count) => [
      [count, "send"],
      [count + 1, "prepare"],
    ]),
  )("at call %i of %s loses no step, and sends none twice", async (count, method) => {
    const { demo, source, store, open, returned, approveAll } = demoStore();
    const item = { ...approveAll, claimAfter: 0 };
    demo.set(item);
    const plan = await store.preview([{ item }]);
    let calls = 0;
    source[method].mockImplementation(async (...asked) => {
      const answer = await demo[method](...asked);
      return ++calls === count ? (store.destroy(), never()) : answer;
    });
    await settle(store.requestReturn(plan));
    const next = open();
    await pass(3_000);
    await settle(next.continueReturn(item));
    expect(actionsSent(source)).toEqual(["approve", "return", "revoke", "claim"]);
    expect([demo.refunded("alice"), demo.isApproved(item), returned.length]).toEqual([PRICE, false, 1]);
  });

  it("in the middle of five returns says so, and offers to go on with the other four", async () => {
    const { demo, source, store, open, returned } = demoStore({ blockTime: 10_000 });
    const items = prints(demo, 5, { holder: "alice" });
    await request(store, items, { note: "Too dark" });
    const next = open();
    store.destroy();
    const card = mount(next, items[2]);
    await pass(30_000);
    expect(card.state()).toMatchObject({ status: "rejected", reason: "interrupted" });
    expect([offered(card), next.returns().length]).toEqual([["continueReturn", "dismiss"], 5]);

    demo.configure({ blockTime: 0 });
    await settle(next.continueReturn(items[2]));
    expect([demo.refunded("alice"), source.send.mock.calls.length]).toEqual([5n * PRICE, 5]);
    expect(returned.map(({ note }) => note)).toEqual(Array(5).fill("Too dark"));
    expect(next.returns()).toHaveLength(5);
  });

  it("leaves returns that are held to the warnings first accepted", async () => {
    const { demo, store, open, refundable, lastDay } = demoStore({ blockTime: 10_000 });
    await request(store, [refundable, lastDay]);
    store.destroy();
    demo.set({ ...lastDay, paysPercent: 50, price: { ...lastDay.price, value: 2n * PRICE } });
    expect(await settle(open().continueReturn(lastDay))).toMatchObject({ reason: "amount-changed" });
  });

  it("in one tab sends nothing twice while another tab is still working through the plan", async () => {
    const { demo, source, store, open, refundable, divisible } = demoStore({ blockTime: 1_000 });
    void store.requestReturn(await store.preview([{ item: refundable }, { item: divisible, quantity: 1_000_000n }]));
    await pass();
    void open().continueReturn(divisible);
    await pass(20_000);
    expect([source.send.mock.calls.length, demo.refunded("alice")]).toEqual([2, PRICE + divisible.price.value / 100n]);
  });
});

describe("the sum and the fee agreed", () => {
  it("says both sums when the seller cuts the payout while the wallet is open", async () => {
    const { demo, source, store, returned, refundable } = demoStore();
    source.send.mockImplementation((...asked) => (demo.set({ ...refundable, paysPercent: 20 }), demo.send(...asked)));
    const card = mount(store, refundable);
    await request(store, refundable);
    expect(strip(card)).toMatchObject({
      outcome: "short",
      message: expect.stringMatching(/0\.016.ETH instead of 0\.08/),
    });
    expect(returned).toMatchObject([{ paid: { value: PRICE / 5n }, agreed: { value: PRICE } }]);
  });

  it.each([
    [2n, { step: "completed" }],
    [3n, { reason: "fee-changed" }],
  ])("takes a fee %i times that of the plan", async (factor, ending) => {
    const { store, refundable } = demoStore();
    const plan = await store.preview([{ item: refundable }]);
    plan.calls[0].fee = { ...plan.calls[0].fee, value: plan.calls[0].fee.value / factor };
    expect(await settle(store.requestReturn(plan))).toMatchObject([ending]);
  });

  it("keeps the earlier endings when a later return gains a warning", async () => {
    const { demo, store, refundable, lastDay } = demoStore();
    const plan = await store.preview([{ item: refundable }, { item: lastDay }]);
    demo.set({ ...lastDay, paysPercent: 50, price: { ...lastDay.price, value: 2n * PRICE } });
    expect(await settle(store.requestReturn(plan))).toMatchObject([
      { step: "completed" },
      { reason: "amount-changed" },
    ]);
  });

  it("dry-runs at no older block than it has seen", async () => {
    const { demo, source, store, refundable } = demoStore();
    demo.advance(1);
    await store.load([refundable]);
    await request(store, refundable);
    expect(source.prepare.mock.calls.map(([, { height }]) => height)).toEqual([2, 2]);
  });
});

describe("what the host hears", () => {
  it("is a whole receipt, which goes into JSON", async () => {
    const { demo, store, events, returned, divisible } = demoStore({ explorer: "https://explorer.example" });
    const item = { ...divisible, owner: {} };
    item.owner.item = item;
    store.reportDialog("opened", [{ item }]);
    await settle(store.requestReturn(await store.preview([{ item, quantity: 40_000_000n }]), { note: " Too many " }));
    const { transaction, endedAt } = returned[0];
    const receipt = {
      lines: [{ item: { name: "Studio credits" }, quantity: "40000000", unit: { symbol: "CRED", decimals: 6 } }],
      agreed: { value: "200000000000000000" },
      paid: { value: "200000000000000000" },
      fee: { value: "250000000000000" },
      explorerUrl: `https://explorer.example/${transaction}`,
      note: "Too many",
      endedAt,
    };
    expect(demo.now() - endedAt).toBe(3_000);
    expect(toJsonSafe(returned[0])).toMatchObject(receipt);
    expect(toJsonSafe(events.at(-1))).toMatchObject({ step: "completed", ...receipt });
    expect(toJsonSafe(events[0])).toMatchObject({
      type: "dialog",
      action: "opened",
      lines: [{ item: { chainId: 0 } }],
    });
  });

  it("blames the wallet for the wallet's error", async () => {
    const { source, store, events, refundable } = demoStore();
    source.send.mockRejectedValue(new Error("socket closed"));
    await request(store, refundable);
    expect(events.filter(({ error }) => error).map(toJsonSafe)).toMatchObject([{ error: { code: "wallet-failed" } }]);
  });

  it("does not strand a return if a listener throws", async () => {
    const { store, refundable } = demoStore();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    store.subscribe(() => JSON.parse("{"));
    expect(await request(store, refundable)).toMatchObject([{ step: "completed" }]);
    logged.mockRestore();
  });
});
