import { defined } from "./defined.js";
import { deriveOutcome, receiptOf } from "./outcome.js";
import { deriveStanding, type RefundInputs } from "./standing.js";
import type { RefundDisplayState, RefundReason } from "./types.js";
import { windowAt } from "./window.js";
import { withTrials } from "./with-trials.js";
import { commonOf } from "./age.js";

export type { RefundInputs, RefundVerdict } from "./standing.js";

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
  const read = deriveStanding(inputs);
  const standing = typeof read === "object" && read.status === "open" ? withTrials(read, inputs) : read;
  if (!attempt) return standing;

  const { step, reason = "unknown" } = attempt;
  if (attempt.dismissed) {
    if (step !== "completed" || typeof standing === "string" || standing.status === "pending") return standing;
    if (standing.status === "open" || (attempt.divisible && standing.isHolder)) return standing;
    return { ...commonOf(standing), status: "non-refundable", reason: "already-used", returned: true };
  }

  if (typeof standing === "string") {
    // A rejection shows beside the window as it now stands, and a completed return may have been partial.
    const isRead = standing === "unavailable" && (inputs.unreadable || (inputs.facts && !inputs.foreign));
    const needsFacts = step === "rejected" ? !isRead : step === "completed" && standing === "loading" && !inputs.facts;
    if (needsFacts) return standing;
    const outcome = deriveOutcome({ ...attempt, window: windowAt(attempt.window, now) }, now);
    const leavesSome = step === "rejected" || (step === "completed" && attempt.divisible);
    return leavesSome ? Object.assign(outcome, { restUnknown: true }) : outcome;
  }

  const state = { ...deriveOutcome(attempt, now), ...commonOf(standing) };
  // The chain says when a claim is due, and that it still stands after a try has failed.
  if (standing.status === "pending" && step === "rejected")
    return attempt.action === "claim" ? { ...standing, failure: reason } : standing;
  if (standing.status === "pending" && standing.step === "claimable" && step === "waiting")
    return { ...state, ...standing };
  if (state.status === "rejected" && standing.status === "open") {
    const canRetry = standing.eligibility === "eligible" && !FINAL_REASONS.includes(reason);
    return defined({ ...state, canRetry, blocked: standing.reason });
  }
  const keepsSome = standing.isHolder && standing.status !== "non-refundable" && standing.returnable?.value !== 0n;
  const isLeftOver = keepsSome && (attempt.divisible || (standing.status === "open" && !attempt.item));
  return step === "completed" && isLeftOver ? { ...standing, lastReturn: receiptOf(attempt) } : state;
}
