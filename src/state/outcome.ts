import { defined } from "./defined.js";
import type { RefundPause, RefundReason, RefundReceipt, RefundState, RefundStep, RefundWindow } from "./types.js";

/** The account's latest return of the item. */
export interface RefundAttempt extends RefundReceipt, RefundPause {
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

/** How a return itself stands, whatever has become of the item. `now` is chain time. */
export function deriveOutcome(attempt: RefundAttempt, now = -Infinity): RefundState {
  const { window, slow, explorerUrl, approvalStands, paused, failure, due, claimableAt, reason = "unknown" } = attempt;
  if (attempt.step === "rejected") {
    return defined({
      window,
      isHolder: false,
      status: "rejected",
      reason,
      canRetry: false,
      approvalStands,
      explorerUrl,
    });
  }
  const isDue = attempt.step === "waiting" && claimableAt?.estimated === false && now >= claimableAt.at;
  const step = isDue ? "claimable" : attempt.step;
  const pause = { paused, failure, due, claimableAt };
  return defined({ window, isHolder: false, status: "pending", step, slow, ...pause, ...receiptOf(attempt) });
}

export function receiptOf(receipt: RefundReceipt): RefundReceipt {
  const { paid, sharedBy, agreed, item, approvalStands, action, explorerUrl } = receipt;
  return defined({ paid, sharedBy, agreed, item, approvalStands, action, explorerUrl });
}
