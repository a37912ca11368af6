import { deriveOutcome, type RefundAttempt } from "../../state/outcome.js";
import type {
  RefundAmount,
  RefundLine,
  RefundReason,
  RefundReceipt,
  RefundStep,
  RefundWindow,
} from "../../state/types.js";
import type { RefundReturn } from "../types.js";

export interface RecordLine extends RefundLine {
  key: string;
  window: RefundWindow;
  /** The contract's quote for this line, to split a batch's payment by. */
  share?: bigint;
  dismissed?: boolean;
  /** Its batch completed without it. */
  skipped?: boolean;
}

/** One signature's worth of returning. This is what is stored, so any change but a new optional field needs a new format. */
export interface ReturnRecord {
  id: string;
  /** Counts writes, so that two tabs can tell whose copy is newer. */
  revision: number;
  account: string;
  lines: RecordLine[];
  /** What the buyer agreed to receive. */
  payout: RefundAmount | null;
  startedAt: number;
  /** When it last became `submitted`. */
  submittedAt?: number;
  step: RefundStep | "rejected";
  /** None until the wallet is about to be asked. Only a record with a ticket is stored. */
  ticket?: string;
  transaction?: string;
  explorerUrl?: string;
  slow?: boolean;
  /** The buyer started again. It is still followed, since it may yet land. */
  abandoned?: boolean;
  endedAt?: number;
  height?: number;
  final?: boolean;
  paid?: RefundAmount;
  reason?: RefundReason;
  /** `onReturned` has been called, in some tab. */
  announced?: boolean;
}

export function hasEnded({ step }: ReturnRecord): boolean {
  return step === "completed" || step === "rejected";
}

export function isInFlight(record: ReturnRecord | undefined): boolean {
  return !!record && !hasEnded(record) && !record.abandoned;
}

export function attemptOf(record: ReturnRecord, key: string, factsHeight: number): RefundAttempt {
  const { step, slow, reason, height = -1 } = record;
  const line = record.lines.find((other) => other.key === key)!;
  const { window, dismissed } = line;
  const divisible = line.quantity !== undefined;
  return {
    step,
    slow,
    reason,
    window,
    dismissed,
    divisible,
    newerThanFacts: height > factsHeight,
    ...(line.skipped
      ? { step: "rejected", reason: "not-paid", explorerUrl: record.explorerUrl }
      : receiptOf(record, line)),
  };
}

/** A batch is paid in one sum. It is split only where the lines' quotes add up to exactly that. */
function receiptOf(record: ReturnRecord, line: RecordLine): RefundReceipt {
  const { paid, explorerUrl } = record;
  const lines = takenOf(record);
  if (!paid || lines.length === 1) return { paid, explorerUrl };
  const quoted = lines.reduce((sum, { share }) => sum + (share ?? 0n), 0n);
  const isSplit = quoted === paid.value && lines.every(({ share }) => share !== undefined);
  return isSplit
    ? { paid: { ...paid, value: line.share! }, explorerUrl }
    : { paid, sharedBy: lines.length, explorerUrl };
}

function takenOf({ lines }: ReturnRecord): RecordLine[] {
  return lines.filter(({ skipped }) => !skipped);
}

export function linesOf(record: ReturnRecord): RefundLine[] {
  return takenOf(record).map(({ item, quantity }) => (quantity === undefined ? { item } : { item, quantity }));
}

export function toReturn(record: ReturnRecord): RefundReturn {
  const { id, account, startedAt, paid, explorerUrl } = record;
  const { window, item } = record.lines[0]!;
  const state = deriveOutcome({ ...record, window });
  const abandoned = hasEnded(record) ? undefined : record.abandoned;
  return { id, account, chainId: item.chainId, lines: linesOf(record), startedAt, state, paid, explorerUrl, abandoned };
}
