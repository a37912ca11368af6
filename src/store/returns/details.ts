import { agreedOf, attemptOf, deriveOutcome, paidOf } from "../../state/attempt.js";
import { defined } from "../../state/plain-data.js";
import { totalByCurrency } from "../../state/plan.js";
import { hasSettled, linesOf, pauseOf, paymentOf, type ReturnRecord, stepOf } from "../../state/return-record.js";
import type { RefundReturn, RefundReturnDetails } from "./types.js";

/** What the host is told of a record. */
export function detailsOf(record: ReturnRecord): RefundReturnDetails {
  const { id, account, startedAt, note, pauses = [] } = record;
  const { transaction, explorerUrl, blockTime, endedAt } = paymentOf(record) ?? record;
  const step = stepOf(record);
  const made = record.step === "completed" ? [...pauses, record] : pauses;
  const isCharged = step === "completed" && made.every(({ feePaid }) => feePaid);
  // These may have cost the buyer nothing.
  const estimate = step === "rejected" || record.sponsored ? undefined : record.fee;
  return defined({
    id,
    account,
    chainId: record.lines[0]!.item.chainId,
    lines: linesOf(record),
    startedAt,
    endedAt: step === "completed" || step === "rejected" ? (blockTime ?? endedAt) : undefined,
    agreed: agreedOf(record),
    paid: paidOf(record),
    fee: isCharged ? totalByCurrency(made.map(({ feePaid }) => feePaid))[0] : estimate,
    feeEstimated: (!isCharged && !!estimate) || undefined,
    transaction,
    transactions: pauses.length ? made.flatMap((each) => each.transaction ?? []) : undefined,
    explorerUrl,
    note,
  });
}

export function toReturn(record: ReturnRecord): RefundReturn {
  return {
    ...detailsOf(record),
    state: deriveOutcome(attemptOf(record)),
    abandoned: (record.abandoned && !hasSettled(record)) || undefined,
    final: (record.final && !pauseOf(record)) || undefined,
  };
}
