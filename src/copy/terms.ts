import { blockerOf, isRefundable, isRefusedForGood, knownState, opensOf, shortPayoutOf } from "../state/select.js";
import type { RefundDeadline, RefundDisplayState, RefundQuote, RefundResale, RefundState } from "../state/types.js";
import { formatAmount } from "./amount.js";
import { windowStatusOf } from "./badge.js";
import { fill, formatDate, formatUnit, localeOf } from "./format.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

type DatedKey =
  | "termsUntil"
  | "termsYoursUntil"
  | "termsOpensOn"
  | "termsEndsOn"
  | "termsClosedOn"
  | "termsClaimOn"
  | "termsWindowEnds";

/** The terms in full sentences, the main one first. */
export function describeTerms(state: RefundDisplayState, wording: RefundWording): string[] {
  const words = wordsOf(wording);
  if (typeof state === "string") return [state === "loading" ? words.loading : words.termsUnavailable];
  if (state.restUnknown) return [words.termsUnavailable];
  if (state.status === "pending") {
    if (state.step === "waiting") {
      return [words.termsWaiting, ...(state.claimableAt ? [dated("termsClaimOn", state.claimableAt, wording)] : [])];
    }
    if (state.step === "claimable") return [words.termsClaimable];
    return [state.step === "completed" ? words.termsReturned : words.termsPending];
  }

  const { deadline } = state.window;
  const status = windowStatusOf(state);
  if (status === "closed") return [deadline ? dated("termsClosedOn", deadline, wording) : words.termsClosed];
  if (status === "none") {
    if ("returned" in state && state.returned) return [words.termsReturned];
    return ["reason" in state && state.reason === "already-used" ? words.reasonAlreadyUsed : words.termsFinalSale];
  }

  const opens = opensOf(state);
  const blocker = opens === undefined && blockerOf(state);
  if (isRefusedForGood(state)) return [describeReason(blockerOf(state), wording)];
  if (blocker) {
    const wouldNotPay = blocker === "seller-cannot-pay" && !state.isHolder;
    const lead = wouldNotPay ? words.termsWouldNotPay : describeReason(blocker, wording);
    return deadline ? [lead, dated("termsWindowEnds", deadline, wording)] : [lead];
  }

  const { holderReason } = state;
  const warning =
    holderReason === "locked" ? words.reasonLocked : holderReason === "seller-cannot-pay" && words.termsWouldNotPay;
  return [
    warning,
    ...describeWindow(state, wording),
    (deadline?.estimated || opens?.estimated) && words.termsEstimated,
    describeSum(state, wording),
    ...describeRules(state, wording),
    words.termsFee,
    state.check === "unavailable" && !warning && words.termsNotChecked,
  ].filter((sentence) => typeof sentence === "string");
}

/**
 * What a change of hands does to the right to return, in full sentences. Empty where there is no such right.
 *
 * @example
 * describeResale(refunds.watch(item, { sale: "resale" }).getSnapshot().state ?? "loading");
 */
export function describeResale(
  state: RefundDisplayState,
  options: { resale?: RefundResale; audience?: "buyer" | "seller" } = {},
  wording: RefundWording = {},
): string[] {
  const known = knownState(state);
  if (!known || !hasRightToPassOn(known)) return [];
  const { resale = known.resale ?? "unknown", audience } = options;
  const words = wordsOf(wording);
  if (audience === "seller") {
    return [{ transfers: words.sellingTransfers, ends: words.sellingEnds, unknown: words.sellingUnknown }[resale]];
  }
  if (resale === "ends") return [words.resaleEnds];
  const lead = resale === "transfers" ? words.resaleTransfers : words.resaleUnknown;
  if (known.returnable) return [lead, words.resaleOriginalAmount];
  if (known.payout) return [lead, fill(words.resalePayout, { amount: formatQuote(known.payout, wording) })];
  const amount = known.quote?.value && formatQuote(known.quote, wording);
  return [lead, amount ? fill(words.resaleOriginalAmountOf, { amount }) : words.resaleOriginalAmount];
}

/**
 * The one short line of a resale's card. Nothing where the badge says it all.
 *
 * @example
 * describeResaleLine(refunds.watch(item, { sale: "resale" }).getSnapshot().state ?? "loading");
 */
export function describeResaleLine(
  state: RefundDisplayState,
  options: { resale?: RefundResale } = {},
  wording: RefundWording = {},
): string | undefined {
  const known = knownState(state);
  if (!known) return undefined;
  const words = wordsOf(wording);
  const reason = blockerOf(known) ?? known.holderReason;
  if (reason === "locked") return words.resaleLineLocked;
  if (reason === "seller-cannot-pay") return words.resaleLineUnpaid;
  if (!hasRightToPassOn(known)) return undefined;
  const { resale = known.resale } = options;
  if (!resale && known.check === "checking") return words.loading;
  if (resale !== "transfers") return resale === "ends" ? words.resaleLineEnds : words.resaleLineUnknown;
  return known.payout
    ? fill(words.resaleLinePays, { amount: formatQuote(known.payout, wording) })
    : words.resaleLineTransfers;
}

function hasRightToPassOn(state: RefundState): boolean {
  return (
    isRefundable(state) || state.resale === "ends" || (state.status === "open" && state.window.opens !== undefined)
  );
}

function describeWindow(state: RefundState, wording: RefundWording): string[] {
  const words = wordsOf(wording);
  const { deadline, days } = state.window;
  const opens = opensOf(state);
  if (opens !== undefined) {
    const condition = state.rules?.item === "none" ? words.termsIfGoalMissed : words.termsOpensOnCondition;
    const start = opens ? dated("termsOpensOn", opens, wording) : condition;
    return deadline ? [start, dated("termsEndsOn", deadline, wording)] : [start];
  }
  if (deadline) return [dated(state.isHolder ? "termsYoursUntil" : "termsUntil", deadline, wording)];
  return [days ? fill(words.termsDays, { duration: formatUnit(days, "days", wording) }) : words.termsNoDate];
}

/** What was measured, or else what is listed. */
function describeSum(state: RefundState, wording: RefundWording): string | undefined {
  const words = wordsOf(wording);
  const { payout, quote } = state;
  const listed = quote?.value ? formatQuote(quote, wording) : "";
  if (!payout) return listed ? fill(words.termsQuote, { amount: listed }) : undefined;
  const amount = formatQuote(payout, wording);
  return fill(shortPayoutOf(state) ? words.termsPayoutLess : words.termsPayout, { amount, listed });
}

function describeRules({ rules = {} }: RefundState, wording: RefundWording): (string | false | undefined)[] {
  const words = wordsOf(wording);
  const percent = rules.penalty?.toLocaleString(localeOf(wording), { style: "unit", unit: "percent" }) ?? "";
  return [
    rules.falls && words.termsFalls,
    !!rules.penalty && fill(words.termsPenalty, { percent }),
    rules.item === "voided" && words.termsItemVoided,
    rules.item === "kept" && words.termsItemKept,
    rules.paidLater && words.termsPaidLater,
  ];
}

/** "0.2 ETH", or for a divisible item, "0.2 ETH for 100 SPICE". */
export function formatQuote(quote: RefundQuote, wording: RefundWording): string {
  const amount = formatAmount(quote, wording);
  if (!quote.quantity) return amount;
  return fill(wordsOf(wording).termsAmountFor, { amount, quantity: formatAmount(quote.quantity, wording) });
}

function dated(key: DatedKey, { at, estimated }: RefundDeadline, wording: RefundWording): string {
  return fill(wordsOf(wording)[estimated ? (`${key}About` as const) : key], { date: formatDate(at, "exact", wording) });
}
