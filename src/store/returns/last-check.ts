import { RefundError } from "../../state/error.js";
import { isBelow } from "../../state/attempt.js";
import { sharedReasonOf } from "../../state/plan.js";
import { pauseOf, type ReturnRecord, type ReturnTerms } from "../../state/return-record.js";
import type { RefundAmount, RefundCall, RefundPlan, RefundReason, RefundWarning } from "../../state/types.js";

export interface Refusal {
  reason: RefundReason;
  cause?: unknown;
  due?: RefundAmount;
  /** A warning has arisen that the buyer has not seen. */
  unacknowledged?: RefundError;
}

/** The item has gone back or been asked to, and only the money or an approval is left to see to. */
export function isPastReturn(record: ReturnRecord): boolean {
  return pauseOf(record)?.returned ?? record.action === "claim";
}

/** Holds the dry run that is made just before the wallet is asked to what the buyer agreed. */
export function lastCheck(record: ReturnRecord, fresh: RefundPlan, revoke?: boolean): RefundCall | Refusal {
  const [call] = fresh.calls;
  const [refusal] = fresh.refused;
  if (refusal) return { reason: sharedReasonOf(fresh) ?? "amount-changed", cause: refusal.cause };
  if (!call || fresh.calls.length > 1) return { reason: "amount-changed" };

  const { actions = ["return"] } = call;
  // The approval has gone. A reorg may only have put it off, so it is not asked for twice.
  const next = pauseOf(record)?.next[0];
  if (next && next !== "approve" && actions[0] === "approve") return { reason: "no-connection" };
  if (isPastReturn(record)) {
    if (actions.includes("return")) return { reason: "unknown" };
    // The buyer can only gain by a claim, so a lower sum is refused once, to be shown, and then sent.
    const due = record.due ?? record.payout;
    const hasFallen = actions[0] === "claim" && due && call.payout && isBelow(call.payout, due);
    return hasFallen ? { reason: "amount-changed", due: call.payout! } : call;
  }
  if (revoke) return actions.every((action) => action === "revoke") ? call : { reason: "unknown" };

  const reason = changeSince(record, { ...call, payout: call.current ?? call.payout });
  if (reason) return { reason };
  const unacknowledged = unacknowledgedIn(fresh, record.accepted ?? []);
  if (!unacknowledged) return call;
  const isFeeOnly = !unacknowledgedIn(fresh, [...(record.accepted ?? []), "fee-exceeds-refund"]);
  return { reason: isFeeOnly ? "fee-changed" : "amount-changed", unacknowledged };
}

/** What has become worse than the buyer agreed to. */
export function changeSince(agreed: ReturnTerms, { payout, fee }: RefundCall): RefundReason | undefined {
  if (agreed.payout && isBelow(payout, agreed.payout)) return "amount-changed";
  if (!agreed.fee || !fee || fee.value <= 2n * agreed.fee.value) return undefined;
  // Fees move with every block, and one of a thousandth of the refund is not worth a second look.
  return payout?.currency === fee.currency && fee.value * 1_000n <= payout.value ? undefined : "fee-changed";
}

export function unacknowledgedIn(
  { warnings }: RefundPlan,
  accepted: readonly RefundWarning[],
): RefundError | undefined {
  const open = warnings.filter((warning) => !accepted.includes(warning));
  if (!open.length) return undefined;
  return new RefundError(
    "unacknowledged",
    `A return was held back: show the buyer the warning (${open.join(", ")}), then pass { acknowledged: true }.`,
  );
}
