import type { RefundDisplayState, RefundQuote, RefundReason, RefundState, RefundWindow } from "./types.js";

/** A state, or a result of `load` or a hook that may hold one. */
export type RefundStateLike = RefundDisplayState | { state?: RefundState } | undefined;

export function knownState(like: RefundStateLike): RefundState | undefined {
  if (!like || typeof like === "string") return undefined;
  return "window" in like ? like : like.state;
}

/** Why the last dry run refused a return: the holder's own, or for anyone else, the next owner's. */
export function blockerOf(state: RefundState): RefundReason | undefined {
  if (state.status === "rejected") return state.blocked;
  if (state.status !== "open") return undefined;
  return state.reason ?? (state.eligibility === "blocked" ? "unknown" : undefined);
}

/** The window reads open, but the dry run shows that it is not for this holder, as after a resale that ended the right. */
export function isRefusedForGood(state: RefundState): boolean {
  const reason = blockerOf(state);
  // Where a contract gives no date, the dry run is all that there is to go by.
  const isSoleWitness = state.isHolder && !state.window.deadline && (reason === "unknown" || reason === "not-owner");
  return isSoleWitness || reason === "not-eligible" || reason === "already-used" || reason === "expired";
}

/** When returns start, if they have not: `null` on a condition, which a dry run too can bring to light. */
export function opensOf(state: RefundState): RefundWindow["opens"] {
  const { opens, deadline } = state.window;
  const reason = blockerOf(state);
  const refusesEveryone = reason === "unknown" && !deadline && !state.isHolder;
  return opens ?? (reason === "not-open-yet" || refusesEveryone ? null : opens);
}

/** What a return would pay, where that is less than the contract lists for the same quantity. */
export function shortPayoutOf({ payout, quote, rules }: RefundState): RefundQuote | undefined {
  // A sum that falls with time is a little lower whenever the dry run is the later of the two.
  if (!payout || payout.currency !== quote?.currency || rules?.falls) return undefined;
  const [paidFor, listedFor] =
    payout.quantity && quote.quantity ? [payout.quantity.value, quote.quantity.value] : [1n, 1n];
  return payout.value < (quote.value * paidFor) / listedFor ? payout : undefined;
}

function openWindow(like: RefundStateLike): RefundWindow | undefined {
  const state = knownState(like);
  if (state?.window.status !== "open" || state.status === "pending" || state.restUnknown) return undefined;
  return blockerOf(state) || state.window.opens !== undefined ? undefined : state.window;
}

/**
 * Whether the item is inside its return window, and no dry run has shown that a return would fail.
 * It is false while unknown, so never read false as "final sale".
 *
 * @example
 * const refundable = (await refunds.load(items)).filter(isRefundable);
 */
export function isRefundable(like: RefundStateLike): boolean {
  return openWindow(like) !== undefined;
}

/**
 * Whether the account has returned all of the item, be the receipt on show or dismissed.
 *
 * @example
 * const canSell = !isReturned(useRefund(item));
 */
export function isReturned(like: RefundStateLike): boolean {
  const state = knownState(like);
  if (state?.status === "pending") return state.step === "completed" && !state.restUnknown;
  return state?.status === "non-refundable" && !!state.returned;
}

/**
 * Sorts the soonest deadline first, then open windows with no date, then the other known states, then the unknown.
 *
 * @example
 * const soonestFirst = (await refunds.load(items)).sort(compareByDeadline);
 */
export function compareByDeadline(a: RefundStateLike, b: RefundStateLike): number {
  return rank(a) - rank(b);
}

function rank(like: RefundStateLike): number {
  const window = openWindow(like);
  if (window) return window.deadline?.at ?? 1e16;
  return knownState(like) ? 2e16 : 3e16;
}

/**
 * Whether the terms are as well known as they will be: read, and checked where there is anything to check.
 * A checkout waits for this. An open window settles only while a check is asked for.
 *
 * @example
 * const canPay = isSettled(refunds.watch(item, { sale: "resale" }).getSnapshot());
 */
export function isSettled(like: RefundStateLike | { status: string; state?: undefined }): boolean {
  const state = knownState(like);
  if (!state) return (typeof like === "object" && "status" in like ? like.status : like) === "unavailable";
  return !isRefundable(state) || (state.check ?? "checking") !== "checking";
}
