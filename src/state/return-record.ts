import type {
  RefundAction,
  RefundAmount,
  RefundCall,
  RefundDeadline,
  RefundLine,
  RefundReason,
  RefundStep,
  RefundWarning,
  RefundWindow,
} from "./types.js";

export interface RecordLine extends RefundLine {
  key: string;
  /** As it stood when the return began: a burned token no longer has one. */
  window: RefundWindow;
  /** The contract's quote for this line, to split a batch's payment by. */
  share?: bigint;
  /** Its quantity was all that the account could return. */
  whole?: boolean;
  dismissed?: boolean;
  /** Its batch completed without it. */
  skipped?: boolean;
}

/** What is known of one transaction. */
export interface TransactionNotes {
  /** The source's own notes. None until the wallet is about to be asked, and empty in a receipt. */
  ticket?: string;
  /** Left out where the return is one transaction. */
  action?: RefundAction;
  transaction?: string;
  explorerUrl?: string;
  height?: number;
  /** When it was seen to be mined or to fail, by the device's clock. */
  endedAt?: number;
  blockTime?: number;
  feePaid?: RefundAmount;
  paid?: RefundAmount;
}

/** A transaction that worked, with more to come after it. */
export interface Pause extends TransactionNotes {
  next: RefundAction[];
  /** The return itself has been made, by this transaction or an earlier one. */
  returned: boolean;
}

/**
 * One return, with the notes of its latest transaction. Only `reduceReturn` changes it.
 * This is what is stored, so any change but a new optional field needs a new format.
 */
export interface ReturnRecord extends TransactionNotes {
  id: string;
  /** Count writes and wallet prompts, so that two tabs can tell whose copy is newer. */
  revision: number;
  prompts?: number;
  account: string;
  lines: RecordLine[];
  note?: string;
  /** Shared by the returns of one plan, where it has several. */
  planId?: string;

  /** What the buyer agreed to: the sum, the estimated fee and the warnings. */
  payout: RefundAmount | null;
  fee?: RefundAmount;
  sponsored?: boolean;
  accepted?: readonly RefundWarning[];
  item?: RefundCall["item"];

  /** How the latest transaction stands. `stepOf` gives what the buyer is shown. */
  step: "signing" | "submitted" | "confirmed" | "paused" | "completed" | "rejected";
  startedAt: number;
  /** When the latest transaction was last begun or submitted. */
  submittedAt?: number;
  slow?: boolean;
  reason?: RefundReason;
  final?: boolean;
  /** The buyer started again. It is still followed, since it may yet land. */
  abandoned?: boolean;
  /** `onReturned` has been called, in some tab. */
  announced?: boolean;

  pauses?: Pause[];
  /** Nobody is taking it on from its pause. */
  stopped?: boolean;
  /** It is going on from its pause only to take the approval back. */
  revoking?: boolean;
  /** The money has come and its `revoke` was put off, so it reads complete from then on. */
  revokeDeferred?: boolean;
  /** Set where the claim cannot follow at once. */
  claim?: { ready: boolean; at: RefundDeadline | null };
  /** What the claim will pay, where that has fallen below `payout`. */
  due?: RefundAmount;
}

/** What the buyer confirmed in the dialog. */
export type ReturnTerms = Pick<ReturnRecord, "payout" | "fee" | "sponsored" | "accepted" | "note">;

/** The place from which the return goes on. */
export function pauseOf({ step, pauses }: ReturnRecord): Pause | undefined {
  return step === "completed" ? undefined : pauses?.at(-1);
}

/** The transaction that paid, where only a `revoke` came after it. */
export function paymentOf({ pauses }: ReturnRecord): Pause | undefined {
  return pauses?.find(({ returned, next }) => returned && next.every((action) => action === "revoke"));
}

/** The latest transaction is mined or has failed. */
export function hasSettled({ step }: ReturnRecord): boolean {
  return step === "paused" || step === "completed" || step === "rejected";
}

/** It is part of the way through, and waits for the buyer. */
export function isStopped(record: ReturnRecord): boolean {
  const { step, stopped, abandoned } = record;
  return !!pauseOf(record) && !!(step === "rejected" || abandoned || (step === "paused" && stopped));
}

/** A transaction is with the wallet or the network, or is about to be. */
export function isUnderWay(record: ReturnRecord): boolean {
  return !record.abandoned && (!hasSettled(record) || (record.step === "paused" && !record.stopped));
}

export function awaitsClaim(record: ReturnRecord): boolean {
  return isStopped(record) && pauseOf(record)!.returned && !paymentOf(record);
}

/** No other return of its items may begin. */
export function isInFlight(record: ReturnRecord | undefined): boolean {
  return !!record && (isUnderWay(record) || awaitsClaim(record));
}

export function hasApproval(record: ReturnRecord): boolean {
  const pause = pauseOf(record);
  return !!pause && (!pause.returned || pause.next.includes("revoke"));
}

/** Its turn had not come when its page went away. */
export function isInterrupted({ step, reason }: ReturnRecord): boolean {
  return step === "rejected" && reason === "interrupted";
}

export function isUnannounced(record: ReturnRecord): boolean {
  return stepOf(record) === "completed" && !record.announced;
}

/** Nothing more can happen to it, so it may be shrunk or forgotten. */
export function isFinished(record: ReturnRecord): boolean {
  return !!record.final && !pauseOf(record) && !isUnannounced(record) && !isInterrupted(record);
}

/** The transaction in hand, or the next. */
export function actionOf(record: ReturnRecord): RefundAction | undefined {
  if (record.step === "completed") return undefined;
  if (record.revoking && !record.stopped) return "revoke";
  return record.step === "paused" || isStopped(record) ? pauseOf(record)!.next[0] : record.action;
}

/** The step that the buyer is shown. */
export function stepOf(record: ReturnRecord): RefundStep | "rejected" {
  const { step, claim } = record;
  if (step === "completed") return step;
  if (paymentOf(record)) return record.revokeDeferred ? "completed" : "confirmed";
  if (awaitsClaim(record)) return claim && !claim.ready ? "waiting" : "claimable";
  if (step === "rejected" || record.reason) return "rejected";
  const action = actionOf(record);
  if (isStopped(record) || action === "approve") return "approving";
  if (action === "revoke") return pauseOf(record)?.returned ? "confirmed" : "approving";
  return step === "paused" ? "signing" : step;
}

/** Both are of the same items, in the same quantities. */
export function isSameReturn(a: Pick<ReturnRecord, "lines">, b: Pick<ReturnRecord, "lines">): boolean {
  const goodsOf = (lines: RecordLine[]): string =>
    lines
      .map(({ key, quantity }) => `${key} ${quantity}`)
      .sort()
      .join();
  return goodsOf(a.lines) === goodsOf(b.lines);
}

/** Those that it returns: a batch may pass some over. */
export function linesOf({ lines }: ReturnRecord): RefundLine[] {
  return lines
    .filter(({ skipped }) => !skipped)
    .map(({ item, quantity, unit }) => (quantity === undefined ? { item } : { item, quantity, ...(unit && { unit }) }));
}
