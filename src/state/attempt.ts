import { defined } from "./plain-data.js";
import {
  actionOf,
  awaitsClaim,
  hasApproval,
  isStopped,
  paymentOf,
  type RecordLine,
  type ReturnRecord,
  stepOf,
} from "./return-record.js";
import type { RefundFacts } from "./source.js";
import type {
  RefundAmount,
  RefundPause,
  RefundReason,
  RefundReceipt,
  RefundState,
  RefundStep,
  RefundWindow,
} from "./types.js";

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

/** The account's own facts of an item, and the block that they are from. */
export interface ItemReading {
  key: string;
  facts?: RefundFacts;
  height: number;
  minedAt?: number;
}

// How far behind a final block a node may be thought to lag. Any further, and the chain was reset.
const LONGEST_LAG = { blocks: 16, milliseconds: 60_000 };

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

/** How the return of one line stands, or with no line, of them all together. */
export function attemptOf(record: ReturnRecord, line?: RecordLine): RefundAttempt {
  const step = stepOf(record);
  const { explorerUrl } = paymentOf(record) ?? record;
  const { window, dismissed, quantity } = line ?? record.lines[0]!;
  const common = { window, dismissed, explorerUrl, divisible: quantity !== undefined };
  if (line?.skipped) return { ...common, step: "rejected", reason: "not-paid" };

  const paused = isStopped(record) || undefined;
  return {
    ...common,
    ...sumsOf(record, line),
    ...(awaitsClaim(record) && { due: record.due ?? agreedOf(record), claimableAt: record.claim?.at }),
    step,
    paused,
    // A return that has paid stays complete while its approval is taken back, and only then has an action.
    action: step === "completed" && paused ? undefined : actionOf(record),
    item: record.item,
    slow: (record.slow && !paused) || undefined,
    reason: record.reason,
    failure: record.reason,
    approvalStands: (paused && hasApproval(record)) || undefined,
  };
}

/** How the item's latest return stands. Nothing, if it was of an earlier purchase than the one that the account holds. */
export function currentAttempt(record: ReturnRecord, item: ItemReading, deviceTime: number): RefundAttempt | undefined {
  const line = record.lines.find(({ key }) => key === item.key)!;
  const attempt = attemptOf(record, line);
  if (attempt.step === "completed" && isBoughtAgain(record, line, item, deviceTime)) return undefined;
  return { ...attempt, newerThanFacts: ((paymentOf(record) ?? record).height ?? -1) > item.height };
}

/** The account bought the item back, or a new lot of it, or bought it anew after a development chain's reset. */
function isBoughtAgain(record: ReturnRecord, line: RecordLine, item: ItemReading, deviceTime: number): boolean {
  const { isHolder, used, window, returnable } = item.facts ?? {};
  if (!isHolder || used || window?.status !== "open" || returnable?.value === 0n || hasApproval(record)) return false;
  const { height = -1, blockTime = Infinity, endedAt = deviceTime, final } = record;
  const [then, now] = [line.window.deadline, window.deadline];
  const isNewWindow = then?.estimated === false && now?.estimated === false && then.at !== now.at;
  if (item.height >= height) {
    return record.item ? isNewWindow : line.quantity === undefined || !!(line.whole && returnable);
  }
  // The facts are from a lower block: of a node that lags, or of another chain.
  const isTooFarBehind =
    height - item.height > LONGEST_LAG.blocks || Math.abs(deviceTime - endedAt) > LONGEST_LAG.milliseconds;
  return isNewWindow || (item.minedAt ?? 0) > blockTime || (!!final && isTooFarBehind);
}

/** A batch is paid in one sum. It is split only where the lines' quotes add up to exactly that. */
function sumsOf(
  record: ReturnRecord,
  line: RecordLine | undefined,
): Pick<RefundReceipt, "paid" | "agreed" | "sharedBy"> {
  const paid = paidOf(record);
  if (!paid) return {};
  const promised = agreedOf(record);
  const agreed = promised && isBelow(paid, promised) ? promised : undefined;
  const lines = record.lines.filter(({ skipped }) => !skipped);
  if (!line || lines.length === 1) return { paid, agreed };
  const isSplit = !agreed && sumOfShares(lines) === paid.value;
  return isSplit ? { paid: { ...paid, value: line.share! } } : { paid, agreed, sharedBy: lines.length };
}

export function paidOf(record: ReturnRecord): RefundAmount | undefined {
  return record.paid ?? paymentOf(record)?.paid;
}

/** For the lines that went back, where the share of those that a batch passed over is known. */
export function agreedOf({ payout, lines }: ReturnRecord): RefundAmount | undefined {
  if (!payout || sumOfShares(lines) !== payout.value) return payout ?? undefined;
  return { ...payout, value: sumOfShares(lines.filter(({ skipped }) => !skipped))! };
}

/** A sum in another currency is never as much. */
export function isBelow(sum: RefundAmount | null | undefined, agreed: RefundAmount): boolean {
  return sum?.currency !== agreed.currency || sum.value < agreed.value;
}

function sumOfShares(lines: RecordLine[]): bigint | undefined {
  return lines.every(({ share }) => share !== undefined)
    ? lines.reduce((sum, { share }) => sum + share!, 0n)
    : undefined;
}
