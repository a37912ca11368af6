import { defined } from "./defined.js";
import { deriveOutcome, receiptOf, type RefundAttempt } from "./outcome.js";
import type { RefundFacts } from "./source.js";
import type {
  RefundDisplayState,
  RefundEligibility,
  RefundReason,
  RefundState,
  RefundTermsOffer,
  RefundWindow,
} from "./types.js";
import { windowAt, windowFromTerms } from "./window.js";

/** What the last dry run found. */
export type RefundVerdict = "eligible" | "unavailable" | { blocked: RefundReason };

export interface RefundInputs {
  /** Chain time that has certainly been reached, in milliseconds. */
  now: number;
  /** Chain time that may have been reached. It can withdraw the button, and no more. */
  latest?: number;
  facts?: RefundFacts;
  /** The last read failed. */
  failed?: boolean;
  /** The facts were read for another account than the connected one. */
  foreign?: boolean;
  connected?: boolean;
  terms?: RefundTermsOffer;
  verdict?: RefundVerdict;
  attempt?: RefundAttempt;
}

const FINAL_REASONS: readonly RefundReason[] = ["expired", "already-used", "not-eligible", "not-paid"];

/** Facts, the latest return and the time, as one of the five states. Pure, and the only place that decides. */
export function deriveRefundState(inputs: RefundInputs): RefundDisplayState {
  const { attempt, now } = inputs;
  const standing = deriveStanding(inputs);
  if (!attempt || attempt.dismissed) return standing;

  const { step, reason = "unknown" } = attempt;
  if (typeof standing === "string") {
    // A rejection shows beside the window as it now stands, and a completed return may have been partial.
    const isRead = standing === "unavailable" && inputs.facts && !inputs.foreign;
    const needsFacts = step === "rejected" ? !isRead : step === "completed" && standing === "loading" && !inputs.facts;
    if (needsFacts) return standing;
    const outcome = deriveOutcome({ ...attempt, window: windowAt(attempt.window, now) });
    const leavesSome = step === "rejected" || (step === "completed" && attempt.divisible);
    return leavesSome ? Object.assign(outcome, { restUnknown: true }) : outcome;
  }

  const state = { ...deriveOutcome(attempt), ...commonOf(standing) };
  if (state.status === "rejected" && standing.status === "open") {
    const canRetry = standing.eligibility === "eligible" && !FINAL_REASONS.includes(reason);
    return defined({ ...state, canRetry, blocked: standing.reason });
  }
  const keepsSome = standing.isHolder && standing.status !== "non-refundable" && standing.returnable?.value !== 0n;
  return step === "completed" && keepsSome ? { ...standing, lastReturn: receiptOf(attempt) } : state;
}

/** A ready-made state as it stands at `now`, so that not even a fixture offers a return outside its window. */
export function ageRefundState(state: RefundState, now: number): RefundState {
  const window = windowAt(state.window, now);
  const isOutside = window.status !== "open" || window.opens !== undefined || now > (window.deadline?.at ?? Infinity);
  if (state.status === "rejected" && isOutside) return { ...state, window, canRetry: false };
  if (state.status === "open" && window.status === "closed") return { ...commonOf(state), window, status: "expired" };
  if (state.status === "open" && state.eligibility === "eligible" && isOutside) {
    return {
      ...state,
      window,
      ...deriveEligibility({ now, connected: true, facts: { window, isHolder: true } }, window),
    };
  }
  return window === state.window ? state : { ...state, window };
}

/** The state that the item has apart from any return. */
function deriveStanding(inputs: RefundInputs): RefundDisplayState {
  const { facts, foreign, terms, attempt, now } = inputs;
  const returned = attempt?.step === "completed";
  if (!facts || (foreign && facts.personal) || (returned && attempt.newerThanFacts)) {
    return inputs.failed ? "unavailable" : "loading";
  }

  // A burned token reads like one never minted, and only our own try at returning it tells them apart.
  // An account's own window can vanish for other causes, as when an escrow is paused.
  const hasEnded = returned || (attempt?.step === "rejected" && !facts.personal);
  const isGone = !facts.isHolder && (facts.absent || !facts.window);
  const used = facts.used || (hasEnded && isGone && !(facts.personal && terms));
  const read = used ? windowFromTerms("final-sale") : (facts.window ?? (terms && windowFromTerms(terms)));
  if (!read) return "unavailable";

  const window = windowAt(read, now);
  const state = { window, isHolder: !foreign && facts.isHolder } as RefundState;
  if (!foreign && facts.returnable) state.returnable = facts.returnable;
  if (!foreign && facts.quote) state.quote = facts.quote;

  if (window.status === "open") return Object.assign(state, deriveEligibility(inputs, window));
  if (window.status === "closed") return Object.assign(state, { status: "expired" });
  return Object.assign(state, { status: "non-refundable", reason: used || returned ? "already-used" : "not-eligible" });
}

function deriveEligibility(
  { connected, foreign, failed, facts, verdict, now, latest = now }: RefundInputs,
  { deadline, opens }: RefundWindow,
): { status: "open"; eligibility: RefundEligibility; reason?: RefundReason } {
  const status = "open";
  const unsure = failed ? "unavailable" : "checking";
  if (!connected) return { status, eligibility: "not-connected" };
  if (foreign) return { status, eligibility: unsure };
  if (!facts?.isHolder) return { status, eligibility: "not-holder" };
  if (opens !== undefined) return { status, eligibility: "blocked", reason: "not-open-yet" };
  if (!verdict || (deadline && Math.max(now, latest) > deadline.at)) return { status, eligibility: unsure };
  if (typeof verdict === "string") return { status, eligibility: verdict };
  return { status, eligibility: "blocked", reason: verdict.blocked };
}

function commonOf({ window, isHolder, returnable, quote, lastReturn }: RefundState): Omit<RefundState, "status"> {
  return defined({ window, isHolder, returnable, quote, lastReturn });
}
