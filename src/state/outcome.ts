import { defined } from "./defined.js";
import type { RefundReason, RefundReceipt, RefundState, RefundStep, RefundWindow } from "./types.js";

/** The account's latest return of the item. */
export interface RefundAttempt extends RefundReceipt {
  step: RefundStep | "rejected";
  /** As it stood when the return began: a burned token no longer has one. */
  window: RefundWindow;
  slow?: boolean;
  reason?: RefundReason;
  dismissed?: boolean;
  /** It may have been of a part only. */
  divisible?: boolean;
  /** The facts were read before this return ended. */
  newerThanFacts?: boolean;
}

/** How a return itself stands, whatever has become of the item. */
export function deriveOutcome(attempt: RefundAttempt): RefundState {
  const { step, window, slow, explorerUrl, reason = "unknown" } = attempt;
  if (step === "rejected") {
    return defined({ window, isHolder: false, status: step, reason, canRetry: false, explorerUrl });
  }
  return defined({ window, isHolder: false, status: "pending", step, slow: slow || undefined, ...receiptOf(attempt) });
}

export function receiptOf({ paid, sharedBy, explorerUrl }: RefundReceipt): RefundReceipt {
  return defined({ paid, sharedBy, explorerUrl });
}
