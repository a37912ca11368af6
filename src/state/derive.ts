import type { RefundFacts } from "./source.js";
import type {
  RefundDisplayState,
  RefundEligibility,
  RefundReason,
  RefundReceipt,
  RefundState,
  RefundStep,
  RefundTermsOffer,
  RefundWindow,
} from "./types.js";
import { windowAt, windowFromTerms } from "./window.js";

/** What the last dry run found. */
export type RefundVerdict = "eligible" | "unavailable" | { blocked: RefundReason };

/** The account's latest return of the item. */
export interface RefundAttempt extends RefundReceipt {
  step: RefundStep | "rejected";
  /** As it stood when the return began: a burned token no longer has one. */
  window: RefundWindow;
  slow?: boolean;
  reason?: RefundReason;
  dismissed?: boolean;
  /** The facts were read before this return ended. */
  newerThanFacts?: boolean;
}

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

  const known = typeof standing === "string" ? undefined : standing;
  const { step, slow, paid, sharedBy, explorerUrl, reason = "unknown" } = attempt;
  const receipt = defined({ paid, sharedBy, explorerUrl });
  const common = known ? commonOf(known) : { window: windowAt(attempt.window, now), isHolder: false };

  if (step === "rejected") {
    const canRetry = known?.status === "open" && known.eligibility === "eligible" && !FINAL_REASONS.includes(reason);
    return defined({ ...common, status: "rejected", reason, canRetry, explorerUrl });
  }
  if (step === "completed") {
    // Until the chain has been read, there is no telling whether the return was partial.
    if (standing === "loading" && !inputs.facts) return standing;
    const keepsSome = known?.isHolder && known.status !== "non-refundable" && known.returnable?.value !== 0n;
    if (keepsSome) return { ...known, lastReturn: receipt };
  }
  return defined({ ...common, status: "pending", step, slow: slow || undefined, ...receipt });
}

/** A ready-made state as it stands at `now`, so that not even a fixture offers a return after its deadline. */
export function ageRefundState(state: RefundState, now: number): RefundState {
  const window = windowAt(state.window, now);
  if (window === state.window) return state;
  if (window.status === "closed") {
    if (state.status === "open") return { ...commonOf(state), window, status: "expired" };
    if (state.status === "rejected") return { ...state, window, canRetry: false };
  }
  return { ...state, window };
}

/** The state that the item has apart from any return. */
function deriveStanding(inputs: RefundInputs): RefundDisplayState {
  const { facts, foreign, terms, attempt, now } = inputs;
  const returned = attempt?.step === "completed";
  if (!facts || (foreign && facts.personal) || (returned && attempt.newerThanFacts)) {
    return inputs.failed ? "unavailable" : "loading";
  }

  // A burned token reads like one never minted, and only our own return tells them apart.
  const used = facts.used || (returned && (facts.absent || !facts.window) && !(facts.personal && terms));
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

function defined<const T extends object>(fields: T): T {
  const kept: Partial<T> = {};
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name];
  return kept as T;
}
