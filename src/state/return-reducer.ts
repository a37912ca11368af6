import {
  actionOf,
  awaitsClaim,
  hasSettled,
  isInterrupted,
  isStopped,
  isUnannounced,
  isUnderWay,
  type Pause,
  pauseOf,
  paymentOf,
  type RecordLine,
  type ReturnRecord,
  type ReturnTerms,
  stepOf,
  type TransactionNotes,
} from "./return-record.js";
import type { RefundProgress } from "./source.js";
import type { RefundAction, RefundAmount, RefundCall, RefundDeadline, RefundReason } from "./types.js";

/** A chain may never call a block final, so an ending that has stood this long is taken to be. */
export const FINAL_AFTER = 30 * 60_000;

export type ReturnEvent =
  /** The wallet is about to be asked for this call. */
  | { type: "asked"; ticket: string; call: Pick<RefundCall, "actions" | "claimableAt" | "item"> }
  | { type: "declined" }
  /** It is certain that the next transaction never went out. `due`: what a claim would now pay. */
  | { type: "refused"; reason: RefundReason; due?: RefundAmount }
  /** What the source has proved. `isDriven`: this page will go on from a pause. `hasRival`: another try is in flight. */
  | { type: "progress"; progress: RefundProgress; isDriven?: boolean; hasRival?: boolean }
  | { type: "overdue" }
  /** The buyer gives up on a slow transaction. */
  | { type: "abandoned" }
  /** Nobody is taking it on from its pause. */
  | { type: "stopped" }
  /** The buyer goes on from a pause, perhaps on new terms. */
  | { type: "resumed"; terms?: ReturnTerms; revoke?: boolean }
  /** Another try has landed, or goes on in this one's place. */
  | { type: "superseded" }
  | { type: "claim-read"; ready: boolean; at?: RefundDeadline }
  /** The claim was collected, or the approval taken back, somewhere else. `isUndone`: the request was denied. */
  | { type: "nothing-left"; isUndone?: boolean }
  | { type: "dismissed"; key: string }
  | { type: "announced" };

/** Tell `onEvent` of a decline or of the step; read the items again, as their block was replaced; call `onReturned`. */
export type ReturnEffect = "report-decline" | "report-step" | "reread" | "announce";

export interface Transition {
  /** None: the return leaves no trace. */
  record: ReturnRecord | undefined;
  effects: ReturnEffect[];
}

/** The life of a return. Pure: an event that does not apply gives the same record back. `now` is the device's time. */
export function reduceReturn(before: ReturnRecord, event: ReturnEvent, now: number): Transition {
  let record = recordAfter(before, event, now);
  if (record === before) return { record, effects: [] };
  if (record && paymentOf(record) && (isStopped(record) || record.slow)) record = { ...record, revokeDeferred: true };
  const effects: ReturnEffect[] = [];
  const isTakenBack = !record && event.type === "progress" && event.progress.step === "paused";
  if (event.type === "declined" || isTakenBack) effects.push("report-decline");
  // What was read from a chain that has been reset is void.
  if (event.type === "progress" && event.progress.step === "rejected" && event.progress.gone) effects.push("reread");
  if (!record) return { record, effects };

  const isNewStep = stepOf(record) !== stepOf(before);
  const isNews =
    isNewStep || actionOf(record) !== actionOf(before) || (record.reason && record.reason !== before.reason);
  if (isNews && event.type !== "superseded") effects.push("report-step");
  if (event.type === "progress" && hasSettled(before) && !hasSettled(record)) effects.push("reread");
  if (isUnannounced(record)) effects.push("announce");
  // What was dismissed is news again, as after a reorg.
  const lines = isNewStep ? record.lines.map((line) => ({ ...line, dismissed: undefined })) : record.lines;
  return { record: { ...record, lines }, effects };
}

function recordAfter(record: ReturnRecord, event: ReturnEvent, now: number): ReturnRecord | undefined {
  const { step } = record;
  const pause = pauseOf(record);
  const isBeforeWallet = step === "paused" || (step === "signing" && record.ticket === undefined);

  switch (event.type) {
    case "asked":
      return isBeforeWallet && !record.abandoned ? asked(record, event, now) : record;
    case "declined":
      if (step !== "signing") return record;
      return pause && backAt(pause, record);
    case "refused":
      return isBeforeWallet || step === "signing" ? refused(record, event, now) : record;
    case "progress":
      return record.ticket ? progressed(record, event, now) : record;
    case "overdue":
      // Never once it is mined: "slow" offers to start again.
      return step === "signing" || step === "submitted" ? { ...record, slow: true } : record;
    case "abandoned":
      return record.slow && isUnderWay(record) ? { ...record, abandoned: true } : record;
    case "stopped":
      return step === "paused" ? { ...record, stopped: true } : record;
    case "resumed":
      if (!pause || (step !== "paused" && !isStopped(record))) return record;
      return { ...backAt(pause, record), ...event.terms, revoking: event.revoke, stopped: undefined, submittedAt: now };
    case "superseded":
      if (step === "paused" && !paymentOf(record)) return undefined;
      return step === "completed" || paymentOf(record)
        ? record
        : { ...record, pauses: undefined, abandoned: !hasSettled(record) };
    case "claim-read":
      return awaitsClaim(record)
        ? { ...record, claim: { ready: event.ready, at: event.at ?? claimDate(record) } }
        : record;
    case "nothing-left": {
      if (!pause || (step !== "paused" && !isStopped(record))) return record;
      // A transaction that was given up on may be what did it, so that is still followed.
      if (!hasSettled(record)) return pause.returned ? record : { ...record, pauses: undefined };
      if (!pause.returned) return step === "rejected" ? { ...record, pauses: undefined } : undefined;
      if (event.isUndone)
        return {
          ...backAt(pause, record),
          step: "rejected",
          reason: "unknown",
          pauses: undefined,
          claim: undefined,
          final: true,
        };
      // Whoever collected the claim has told the host.
      const announced = record.announced || !paymentOf(record);
      return {
        ...backAt(pause, record),
        step: "completed",
        pauses: record.pauses!.slice(0, -1),
        final: true,
        announced,
      };
    }
    case "dismissed":
      return dismissed(record, event.key);
    case "announced":
      return { ...record, announced: true };
  }
}

type EventOf<Type> = Extract<ReturnEvent, { type: Type }>;

const NO_NOTES = {
  transaction: undefined,
  explorerUrl: undefined,
  height: undefined,
  endedAt: undefined,
  blockTime: undefined,
  feePaid: undefined,
  paid: undefined,
  slow: undefined,
  reason: undefined,
  final: undefined,
  stopped: undefined,
  revoking: undefined,
} satisfies Partial<ReturnRecord>;

function asked(record: ReturnRecord, { ticket, call }: EventOf<"asked">, now: number): ReturnRecord {
  const pause = pauseOf(record);
  const { actions, claimableAt, item = record.item } = call;
  const claim = claimableAt === undefined ? undefined : { ready: false, at: claimableAt };
  return {
    ...record,
    ...NO_NOTES,
    step: "signing",
    ticket,
    action: actions?.[0],
    item,
    prompts: (record.prompts ?? 0) + 1,
    startedAt: pause ? record.startedAt : Math.max(now, record.startedAt),
    submittedAt: pause && now,
    // A claim that is asked for has passed its dry run.
    claim: pause?.returned
      ? record.claim && { ...record.claim, ready: record.claim.ready || actions?.[0] === "claim" }
      : claim,
  };
}

function refused(record: ReturnRecord, { reason, due }: EventOf<"refused">, now: number): ReturnRecord {
  const pause = pauseOf(record);
  if (!pause) return { ...record, step: "rejected", reason, slow: undefined, final: true, endedAt: now };
  const stopped = backAt(pause, record);
  const at = claimDate(record);
  if (due) return { ...stopped, reason, due, claim: { ready: true, at } };
  if (reason !== "not-open-yet" || !awaitsClaim(stopped)) return { ...stopped, reason };
  // The date has proved no more than a guess.
  return { ...stopped, claim: { ready: false, at: at && { ...at, estimated: true } } };
}

function progressed(record: ReturnRecord, event: EventOf<"progress">, now: number): ReturnRecord | undefined {
  const { progress } = event;
  const { ticket = record.ticket, transaction, explorerUrl } = progress;
  // Whatever is now said of a paused ticket replaces its pause.
  const pauses = record.step === "paused" ? record.pauses!.slice(0, -1) : record.pauses;
  const isOtherTransaction = transaction !== record.transaction;
  const earlier = pauses?.at(-1);
  // What the return itself passed over stays so through the steps after it.
  const lines = earlier?.returned ? record.lines : withSkipped(record.lines, progress.skipped);
  const blank = { ...record, ...NO_NOTES, ticket, transaction, explorerUrl, pauses, lines };

  if (!("height" in progress)) {
    // Nothing goes back to the prompt.
    const step = progress.step === "signing" && record.step !== "signing" ? "submitted" : progress.step;
    const isSame = step === record.step;
    // Once slow it stays so, or two tabs and two nodes would take turns to say otherwise.
    const slow = ("slow" in progress && progress.slow) || (isSame && record.slow) || undefined;
    // A prompt that was given up on and then approved is the item's return again, unless another has begun.
    const isRevived = record.step === "signing" && !isSame && !event.hasRival;
    return {
      ...blank,
      step,
      slow,
      abandoned: isRevived ? undefined : record.abandoned,
      submittedAt: step === "submitted" && !isSame ? now : record.submittedAt,
    };
  }

  const isKnown = progress.step === record.step;
  const kept: TransactionNotes = isKnown && !isOtherTransaction ? record : {};
  const endedAt = (isKnown && record.endedAt) || now;
  const notes: TransactionNotes = {
    ticket,
    transaction,
    explorerUrl,
    action: record.action,
    height: Number(progress.height),
    endedAt,
    blockTime: progress.at ?? kept.blockTime,
    feePaid: progress.fee ?? kept.feePaid,
    paid: progress.step === "rejected" ? undefined : (progress.paid ?? kept.paid),
  };
  const final = ("final" in progress && progress.final) || Math.abs(now - endedAt) > FINAL_AFTER;
  const settled = { ...blank, ...notes, step: progress.step, final };

  if (progress.step === "rejected") {
    if (progress.gone) return undefined;
    return { ...settled, reason: progress.reason };
  }
  if (progress.step === "completed") return settled;

  const returned = !!earlier?.returned || progress.done.includes("return") || progress.done.includes("claim");
  if (!returned && !progress.next.length) return undefined;
  // Taking an approval back must not pass for being paid.
  const owesClaim = earlier?.next.includes("claim") && ![...progress.done, ...progress.next].includes("claim");
  const next: RefundAction[] = owesClaim ? [...progress.next, "claim"] : progress.next;
  const paused = { ...settled, pauses: [...(pauses ?? []), { ...notes, next, returned }] };
  if (isKnown) return { ...paused, reason: record.reason, stopped: record.stopped };
  const mustWait = next[0] === "claim" && record.claim?.ready === false;
  return { ...paused, abandoned: undefined, stopped: record.abandoned || mustWait || !event.isDriven };
}

function withSkipped(lines: RecordLine[], places: number[] = []): RecordLine[] {
  return lines.map((line, place) => {
    const skipped = places.includes(place) || undefined;
    return skipped === line.skipped ? line : { ...line, skipped, dismissed: undefined };
  });
}

function dismissed(record: ReturnRecord, key: string): ReturnRecord | undefined {
  if (isInterrupted(record)) return undefined;
  const step = stepOf(record);
  const hasEnded = step === "completed" || step === "rejected" || (step === "approving" && isStopped(record));
  const line = record.lines.find((each) => each.key === key);
  if (!hasEnded && !line?.skipped) return record;
  return { ...record, lines: record.lines.map((each) => (each === line ? { ...line, dismissed: true } : each)) };
}

/** As it stood when that transaction had been mined, and waiting for the buyer. */
function backAt(pause: Pause, record: ReturnRecord): ReturnRecord {
  const { next, returned, ...notes } = pause;
  return { ...record, ...NO_NOTES, ...notes, step: "paused", stopped: true, abandoned: undefined };
}

function claimDate({ claim }: ReturnRecord): RefundDeadline | null {
  return claim?.at ?? null;
}
