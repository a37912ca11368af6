import type { RefundAttempt } from "./attempt.js";
import { defined } from "./plain-data.js";
import type { RefundFacts, RefundTrial, RefundTrials } from "./source.js";
import type {
  RefundDisplayState,
  RefundEligibility,
  RefundReason,
  RefundSale,
  RefundState,
  RefundTermsOffer,
  RefundWindow,
} from "./types.js";
import { NO_WINDOW, windowAt, windowFromTerms } from "./window.js";

/** What the last dry run as the connected holder found. */
export type RefundVerdict = "eligible" | "unavailable" | { blocked: RefundReason };

export interface RefundInputs {
  /** Chain time that has certainly been reached, in milliseconds. */
  now: number;
  /** Chain time that may have been reached. It can withdraw the button, and no more. */
  latest?: number;
  facts?: RefundFacts;
  /** The last read failed. */
  failed?: boolean;
  /** It failed for a cause in the item itself, not for an outage. */
  unreadable?: boolean;
  /** The facts were read for another account than the connected one. */
  foreign?: boolean;
  connected?: boolean;
  terms?: RefundTermsOffer;
  /** The state is for someone who is about to buy the item. */
  sale?: RefundSale;
  /** The last dry runs. Empty: they could not be made. */
  trials?: RefundTrials | "checking";
  /** Newer dry runs are awaited. Those in `trials` stand meanwhile. */
  renewing?: boolean;
  /** Default: what `trials.holder` shows. */
  verdict?: RefundVerdict;
  attempt?: RefundAttempt;
}

/** The state that the item has apart from any return made on this device, and from what dry runs paid. */
export function deriveFromFacts(inputs: RefundInputs): RefundDisplayState {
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
  const read = used ? NO_WINDOW : (facts.window ?? (terms && windowFromTerms(terms)));

  const claim = !foreign && facts.claim;
  if (claim) {
    const { ready, at, amount: due } = claim;
    const window = read ?? NO_WINDOW;
    const step = ready ? "claimable" : "waiting";
    return defined({ window, isHolder: facts.isHolder, status: "pending", step, claimableAt: at, due });
  }
  if (!read || (!used && mayRefundElsewhere(inputs))) return "unavailable";

  const window = windowAt(read, now);
  const isOwn = !foreign && inputs.sale !== "resale";
  const state = { window, isHolder: isOwn && facts.isHolder } as RefundState;
  if (isOwn && facts.returnable) state.returnable = facts.returnable;
  if (!foreign && facts.quote) state.quote = facts.quote;
  if (facts.rules) state.rules = facts.rules;

  if (window.status === "open") {
    // Until `withTrials` finds more in them.
    if (inputs.trials && window.opens === undefined) {
      const isAwaited = inputs.trials === "checking";
      state.check = isAwaited || inputs.renewing ? "checking" : "unavailable";
      if (!isAwaited && inputs.sale === "resale") Object.assign(state, { resale: "unknown" });
    }
    return Object.assign(state, eligibilityOf(inputs, window));
  }
  if (window.status === "closed") return Object.assign(state, { status: "expired" });
  return Object.assign(state, { status: "non-refundable", reason: used || returned ? "already-used" : "not-eligible" });
}

/** The seller promises a refund that the token itself shows no sign of. */
export function mayRefundElsewhere({ facts, terms }: RefundInputs): boolean {
  return !!facts?.noRefundCall && promisesRefund(terms);
}

export function promisesRefund(terms: RefundTermsOffer | undefined): boolean {
  return !!terms && terms !== "final-sale";
}

export function eligibilityOf(
  { connected, foreign, failed, facts, sale, trials, verdict = verdictOf(trials), now, latest = now }: RefundInputs,
  { deadline, opens }: RefundWindow,
): { status: "open"; eligibility: RefundEligibility; reason?: RefundReason } {
  const status = "open";
  const unsure = failed ? "unavailable" : "checking";
  if (!connected) return { status, eligibility: "not-connected" };
  if (foreign) return { status, eligibility: unsure };
  if (!facts?.isHolder || sale === "resale") return { status, eligibility: "not-holder" };
  if (opens !== undefined) return { status, eligibility: "blocked", reason: "not-open-yet" };
  if (!verdict || (deadline && Math.max(now, latest) > deadline.at)) return { status, eligibility: unsure };
  if (typeof verdict === "string") return { status, eligibility: verdict };
  return { status, eligibility: "blocked", reason: verdict.blocked };
}

function verdictOf(trials: RefundInputs["trials"]): RefundVerdict | undefined {
  if (typeof trials !== "object") return undefined;
  const blocked = reasonOf(trials.holder);
  return blocked ? { blocked } : trials.holder ? "eligible" : "unavailable";
}

export function reasonOf(trial: RefundTrial | undefined): RefundReason | undefined {
  return trial && "reason" in trial ? trial.reason : undefined;
}

/** What a state keeps when its status changes. */
export function commonOf(state: RefundState): Omit<RefundState, "status"> {
  const { window, isHolder, returnable, quote, payout, check, rules, lastReturn } = state;
  return defined({ window, isHolder, returnable, quote, payout, check, rules, lastReturn });
}
