import { reasonOf } from "./from-facts.js";
import type { RefundOutlook, RefundTrial, RefundTrials } from "./source.js";
import type { RefundResale, RefundSale, RefundState } from "./types.js";
import { NO_WINDOW } from "./window.js";

/** Whether what one buyer was told holds for the next buyer from the same seller. */
export function speaksForSale(trial: RefundTrial | undefined): boolean {
  const reason = reasonOf(trial);
  return !reason || reason === "seller-cannot-pay" || reason === "takes-other" || reason === "not-open-yet";
}

/** Whether the right to return passes on, by what the holder and the next owner were each told. */
export function resaleOf({ holder, nextOwner }: RefundTrials): RefundResale {
  if (!nextOwner) return "unknown";
  if ("payout" in nextOwner) return "transfers";
  const { reason } = nextOwner;
  if (reason === "locked" || reason === "not-open-yet" || reason === "unreadable") return "unknown";
  // Any other failure is down to the resale only if the holder gets through.
  return reason === "not-eligible" || reason === "not-owner" || (holder && "payout" in holder) ? "ends" : "unknown";
}

export function outlookOf(trials: RefundTrials): RefundOutlook {
  const { holder } = trials;
  const resale = resaleOf(trials);
  if (reasonOf(holder) === "seller-cannot-pay") return { resale, pays: false };
  return holder && "payout" in holder && holder.payout ? { resale, pays: true } : { resale };
}

/** A buyer's state where the right to return does not survive the resale. */
export function endedByResale(): RefundState {
  return {
    window: NO_WINDOW,
    isHolder: false,
    status: "non-refundable",
    reason: "not-eligible",
    resale: "ends",
    check: "checked",
  };
}

/** A ready-made state as a dry run with this outcome would have left it. */
export function withOutlook(state: RefundState, outlook: RefundOutlook, sale?: RefundSale | null): RefundState {
  if (state.status !== "open") return state;
  const { resale, pays } = outlook;
  if (sale === "resale" && resale === "ends") return endedByResale();
  return { ...state, resale, check: "checked", ...(pays === false && { holderReason: "seller-cannot-pay" }) };
}
