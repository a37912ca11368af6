import { deriveOutcome, receiptOf } from "./attempt.js";
import { commonOf, deriveFromFacts, reasonOf, type RefundInputs } from "./from-facts.js";
import { defined } from "./plain-data.js";
import { endedByResale, resaleOf, speaksForSale } from "./trials.js";
import type { RefundDisplayState, RefundReason, RefundState } from "./types.js";
import { windowAt } from "./window.js";

export type { RefundInputs, RefundVerdict } from "./from-facts.js";

type OpenState = Extract<RefundState, { status: "open" }>;

const FINAL_REASONS: readonly RefundReason[] = ["expired", "already-used", "not-eligible", "not-paid"];

/**
 * Turns facts, dry runs, the latest return and the time into one of the five states. It is pure, and the only place
 * that decides.
 *
 * @example
 * deriveRefundState({ now: Date.now(), facts: { window: null, isHolder: false }, terms: { days: 14 } });
 */
export function deriveRefundState(inputs: RefundInputs): RefundDisplayState {
  const { attempt, now } = inputs;
  const read = deriveFromFacts(inputs);
  const base = typeof read === "object" && read.status === "open" ? withTrials(read, inputs) : read;
  if (!attempt) return base;

  const { step, reason = "unknown" } = attempt;
  if (attempt.dismissed) {
    if (step !== "completed" || typeof base === "string" || base.status === "pending") return base;
    if (base.status === "open" || (attempt.divisible && base.isHolder)) return base;
    return { ...commonOf(base), status: "non-refundable", reason: "already-used", returned: true };
  }

  if (typeof base === "string") {
    // A rejection shows beside the window as it now stands, and a completed return may have been partial.
    const isRead = base === "unavailable" && (inputs.unreadable || (inputs.facts && !inputs.foreign));
    const needsFacts = step === "rejected" ? !isRead : step === "completed" && base === "loading" && !inputs.facts;
    if (needsFacts) return base;
    const outcome = deriveOutcome({ ...attempt, window: windowAt(attempt.window, now) }, now);
    const leavesSome = step === "rejected" || (step === "completed" && attempt.divisible);
    return leavesSome ? Object.assign(outcome, { restUnknown: true }) : outcome;
  }

  const state = { ...deriveOutcome(attempt, now), ...commonOf(base) };
  // The chain says when a claim is due, and that it still stands after a try has failed.
  if (base.status === "pending" && step === "rejected")
    return attempt.action === "claim" ? { ...base, failure: reason } : base;
  if (base.status === "pending" && base.step === "claimable" && step === "waiting") return { ...state, ...base };
  if (state.status === "rejected" && base.status === "open") {
    const canRetry = base.eligibility === "eligible" && !FINAL_REASONS.includes(reason);
    return defined({ ...state, canRetry, blocked: base.reason });
  }
  const keepsSome = base.isHolder && base.status !== "non-refundable" && base.returnable?.value !== 0n;
  const isLeftOver = keepsSome && (attempt.divisible || (base.status === "open" && !attempt.item));
  return step === "completed" && isLeftOver ? { ...base, lastReturn: receiptOf(attempt) } : state;
}

/** Confirms or corrects what the views say. It changes `state`, which is new, to spare each card a copy. */
function withTrials(state: OpenState, inputs: RefundInputs): RefundDisplayState {
  const { facts, renewing, sale } = inputs;
  if (typeof inputs.trials !== "object" || state.window.opens !== undefined) return state;

  // With no purchase to read, what was tried is an earlier buyer's, whose own window or right may be over.
  const isStandIn = !state.isHolder && sale !== "resale" && (!facts?.window || facts.absent);
  const trials = isStandIn && !speaksForSale(inputs.trials.holder) ? {} : inputs.trials;
  const holderReason = reasonOf(trials.holder);
  // A stranger's failure may be their own, as an escrow's or a staking contract's is.
  const isNextOwners = sale === "resale" || (!state.isHolder && !!holderReason);
  const trial = isNextOwners ? trials.nextOwner : trials.holder;
  // The call that the views point to has turned out to be no return.
  if (holderReason === "unreadable" || reasonOf(trial) === "unreadable") return "unavailable";
  if (sale === "resale") state.resale = resaleOf(trials);
  if (state.resale === "ends") return endedByResale();

  const isTold = trial && ("reason" in trial || trial.payout);
  state.check = renewing ? "checking" : isTold ? "checked" : "unavailable";
  if (!trial) {
    if (holderReason) state.holderReason = holderReason;
  } else if ("reason" in trial) state.reason = trial.reason;
  else if (trial.payout) {
    state.payout = trial.payout;
    if (trial.quoted) state.quote ??= trial.quoted;
  }
  return state;
}
