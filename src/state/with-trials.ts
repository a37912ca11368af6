import { endedByResale } from "./outlook.js";
import type { RefundInputs } from "./standing.js";
import { resaleOf, speaksForSale } from "./trials.js";
import { reasonOf } from "./reason-of.js";
import type { RefundDisplayState, RefundState } from "./types.js";

type OpenState = Extract<RefundState, { status: "open" }>;

/** Confirms or corrects what the views say. It changes `state`, which is new, to spare each card a copy. */
export function withTrials(state: OpenState, inputs: RefundInputs): RefundDisplayState {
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
