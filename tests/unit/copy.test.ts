import fc from "fast-check";
import { checkVocabulary, defineCopy, describePlan, describeRefund, formatAmount } from "refundkit/core";
import { samplePlans, sampleStates } from "refundkit/testing";
import { describe, expect, it } from "vitest";

const textOf = (name, options?) =>
  describeRefund(sampleStates[name].state, { now: sampleStates[name].now, timeZone: "UTC", ...options });
const spaced = (text) => text?.replace(/\s/g, " ");

describe("describeRefund", () => {
  // prettier-ignore
  it.each([
    ["loading", "Checking return terms", undefined, undefined],
    ["listed", "Refundable until Mar 13, 2030", "12 days 6 hours left", undefined],
    ["open", "Return by Mar 13, 2030", "12 days 6 hours left", "Request return"],
    ["lastDay", "Return by Mar 1, 4:48 PM UTC", "4 hr 48 min left", "Request return"],
    ["lastHour", "Return by Mar 1, 12:42 PM UTC", "42 min 05 sec left", "Request return"],
    ["estimated", "Refundable until about Mar 13, 2030", "About 12 days left", undefined],
    ["beforePurchase", "Refundable for 14 days", undefined, undefined],
    ["noDate", "Refundable for now", undefined, "Request return"],
    ["opensLater", "Returns open Mar 4, 2030", undefined, "Can’t be returned"],
    ["pending", "Return in progress", undefined, "Return in progress"],
    ["completed", "Returned", undefined, undefined],
    ["expired", "Final sale", undefined, "Final sale"],
    ["nonRefundable", "Final sale", undefined, undefined],
    ["rejected", "Return by Mar 13, 2030", "12 days 6 hours left", "Try again"],
    ["rejectedExpired", "Final sale", undefined, "Final sale"],
  ])("words %s", (name, ...expected) => {
    const { badge, countdown, button } = textOf(name);
    expect([badge.label, countdown?.label, button?.label].map(spaced)).toEqual(expected);
  });

  it.each([
    ["open", "locked", "Can’t be returned right now"],
    ["open", "not-eligible", "Can’t be returned"],
    ["open", "not-open-yet", "Returns aren’t open right now"],
    ["noDate", "unknown", "Can’t be returned"],
  ])("badges a window that is %s and blocked as %s", (name, reason, label) => {
    const state = { ...sampleStates[name].state, eligibility: "blocked", reason };
    expect(describeRefund(state, { timeZone: "UTC" }).badge.label).toBe(label);
  });

  // prettier-ignore
  it.each([
    ["a membership", { rules: { falls: true, penalty: 10, item: "voided" } }, "Return by Mar 13, 2030", "Partial refund", /falls as time passes.*keeps 10%.*no longer valid/],
    ["a refund that is paid later", { rules: { paidLater: true } }, "Return by Mar 13, 2030", undefined, /second step/],
    ["a crowdfund that is running", { rules: { item: "none" }, window: { status: "open", deadline: null, opens: null } }, "Returns aren’t open right now", undefined, /only if this sale misses its goal/],
    ["a claim to come", { status: "pending", step: "waiting", claimableAt: { at: 1.9e12, estimated: false } }, "Refund not paid yet", undefined, /claim it from March 17, 2030/],
    ["a claim that is due", { status: "pending", step: "claimable" }, "Refund ready to claim", undefined, /Claim it to be paid/],
  ])("words %s", (_, change, label, detail, sentences) => {
    const { badge, terms, button } = describeRefund({ ...sampleStates.open.state, ...change }, { timeZone: "UTC" });
    expect([badge.label, badge.detail, button.label === "Claim refund"]).toEqual([label, detail, change.step === "claimable"]);
    expect(terms.join(" ")).toMatch(sentences);
  });

  it("dates in the given zone and locale", () => {
    expect(textOf("expired", { locale: "en-GB", timeZone: "Pacific/Auckland" }).badge.detail).toBe(
      "Returns closed 27 Feb 2030",
    );
  });

  it("offers nothing for a state whose deadline has passed since", () => {
    expect(textOf("open", { now: Date.UTC(2031, 0) }).button.kind).toBe("final");
  });

  it.each([{ deadline: { at: 1.8e12, estimated: true } }, { opens: null }])("offers nothing outside %j", (change) => {
    const { state, now } = sampleStates.open;
    const { button } = describeRefund({ ...state, window: { ...state.window, ...change } }, { now });
    expect(["checking", "blocked"]).toContain(button.kind);
  });

  it("says when it could not see the payment, and links only to the web", () => {
    const { strip } = describeRefund({ ...sampleStates.completed.state, paid: undefined, explorerUrl: "javascript:x" });
    expect(strip).toMatchObject({ message: expect.stringContaining("couldn’t see the refund"), link: undefined });
  });

  it("promises no payment in a plan that could not be measured", () => {
    expect(describePlan(samplePlans.unmeasured)).toMatchObject({ totals: ["Amount not confirmed"] });
    expect(describePlan(samplePlans.unmeasured).next.join()).not.toMatch(/refund is paid/);
  });

  it("marks the line that a warning is about", () => {
    const calls = ["full", "paysLess", "unmeasured"].flatMap((name) => samplePlans[name].calls);
    const amounts = describePlan({ ...samplePlans.full, calls }).returnable.map(({ amount }) => amount);
    expect(amounts).toEqual(["0.08 ETH", "0.016 ETH · Listed refund 0.08 ETH", "Amount not confirmed"]);
  });

  it("says that an approval covers the collection, unless it is for one item or for an amount", () => {
    const [call] = samplePlans.approveAll.calls;
    const firstStep = (changes) => describePlan({ ...samplePlans.full, calls: [{ ...call, ...changes }] }).next[0];
    const amount = { item: { chainId: 0, contract: "credits" }, quantity: 5n };
    expect(firstStep({})).toMatch(/any of your items/);
    expect(firstStep({ lines: [{ ...call.lines[0], quantity: 5n }] })).toMatch(/any of your items/);
    expect(firstStep({ actions: ["approve", "return"] })).toMatch(/to take what you return/);
    expect(firstStep({ lines: [amount] })).toMatch(/to take what you return/);
  });

  it("totals by currency, not by symbol", () => {
    const [call] = samplePlans.full.calls;
    const calls = [call, call, { ...call, payout: { ...call.payout, currency: "a copy" } }];
    expect(describePlan({ ...samplePlans.full, calls }).totals).toEqual(["0.16 ETH", "0.08 ETH"]);
  });
});

describe("the vocabulary", () => {
  it.each([
    ["Refund Window EPOCH", "Return by [date]"],
    ["a NON-REFUNDABLE token state", "Final sale"],
    ["nonrefundable", "Final sale"],
    ["Non\u2011refundable", "Final sale"],
    ["non\u200brefundable", "Final sale"],
    ["execute refund()", "Request return"],
    ["call Refund(id)", "Request return"],
    ["Request  Refund", "Request return"],
    ["The call reverted", "Return not completed"],
    ["ＧＡＳ fee", "network fee"],
    ["トークンはERC-5507です", "item"],
  ])("refuses %j", (text, use) => {
    expect(checkVocabulary(text)).toMatchObject([{ use }]);
    expect(() => defineCopy({ finalSale: text })).toThrow(use);
  });

  it.each(["Refundable until May 1", "You get 5 GAS", "Ich weiß", "Auburn in Vegas", "A refund (less fees)"])(
    "passes %j",
    (text) => expect(checkVocabulary(text)).toEqual([]),
  );

  it("refuses a lost placeholder, an unknown key and an empty string", () => {
    expect(() => defineCopy({ returnBy: "Send it back soon" })).toThrow("returnBy: It must hold {date}");
    expect(() => defineCopy({ retrunBy: "x" })).toThrow("no such string");
    expect(() => defineCopy({ finalSale: " " })).toThrow("some text");
  });

  it("takes a language as people write it, and names one that is none", () => {
    expect(defineCopy({}, { language: " sv_se" }).language).toBe("sv-SE");
    expect(() => defineCopy({}, { language: "in Swedish" })).toThrow('Bad language "in Swedish"');
  });

  it("takes only what defineCopy made, even through JSON", () => {
    const copy = JSON.parse(JSON.stringify(defineCopy({ requestReturn: "Send it back" })));
    expect(textOf("open", { copy }).button.label).toBe("Send it back");
    for (const forged of [{ finalSale: "x" }, { ...copy, words: { ...copy.words, finalSale: "Non-refundable" } }]) {
      expect(() => textOf("open", { copy: forged })).toThrow("defineCopy");
    }
  });
});

describe("formatAmount", () => {
  const format = (value, decimals, locale?, symbol = "T") =>
    formatAmount({ value, decimals, symbol, currency: "t" }, { locale });

  it.each([
    [80_000_000_000_000_000n, 18, "en", "0.08 T"],
    [999_999_999_999_999_999n, 18, "en", "0.999999 T"],
    [1n, 18, "en", "0.000000000000000001 T"],
    [1_234_500_000n, 6, "de", "1.234,5 T"],
    [9_007_199_254_740_993n, 0, "en", "9,007,199,254,740,993 T"],
    [0n, 8, "en", "0 T"],
  ])("writes %s with %i decimals in %s", (value, decimals, locale, text) => {
    expect(format(value, decimals, locale)).toBe(text);
  });

  it("never rounds up, nor down to nothing", () => {
    const property = fc.property(fc.bigInt(1n, 2n ** 256n), fc.integer({ min: 0, max: 77 }), (value, decimals) => {
      const [whole, fraction = ""] = format(value, decimals).replace(/[, T]/g, "").split(".");
      const shown = BigInt(whole + fraction.padEnd(decimals, "0"));
      return shown > 0n && shown <= value && shown * 1001n >= value * 1000n;
    });
    fc.assert(property, { seed: 8, numRuns: 2000 });
  });

  it("cuts a symbol to length and drops what would reorder the line", () => {
    expect(format(1n, 0, "en", `\u202e${"X".repeat(9999)}`)).toBe(`1 ${"X".repeat(15)}…`);
  });
});

it("gives a refund below the sum agreed no badge of plain success", () => {
  expect(describeRefund(sampleStates.completedShort.state).badge).toEqual({ label: "Partial refund", tone: "urgent" });
  expect(describeRefund(sampleStates.completed.state).badge).toEqual({ label: "Returned", tone: "returned" });
});
