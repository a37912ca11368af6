import { hasSettled, isStopped, isUnannounced, type ReturnRecord } from "../../state/return-record.js";

const MINUTE = 60_000;
// A Safe's co-signers can take weeks.
const WATCH_ABANDONED_FOR = 30 * 24 * 60 * MINUTE;

/** A device's clock can be set back, which must not make a return young for ever. */
function since(moment: number): number {
  return Math.abs(Date.now() - moment);
}

export function isOverdue({ startedAt, submittedAt = startedAt, step }: ReturnRecord): boolean {
  return since(submittedAt) > (step === "signing" ? MINUTE : 3 * MINUTE);
}

/** Whether the source may yet say something new of its latest transaction. */
export function isWorthChecking(record: ReturnRecord): boolean {
  if (!record.ticket) return false;
  if (hasSettled(record)) return !record.final;
  return !record.abandoned || since(record.submittedAt ?? record.startedAt) < WATCH_ABANDONED_FOR;
}

export function isWorthFollowing(record: ReturnRecord): boolean {
  return isWorthChecking(record) || isStopped(record) || isUnannounced(record);
}

/** Quick at first, for a sub-second chain, and slower the longer nothing happens or the node keeps failing. */
export function delayOf(record: ReturnRecord, failures: number): number {
  const { step, startedAt, submittedAt = startedAt, endedAt, abandoned } = record;
  if (endedAt) {
    // On the clock's own beat, so that settled returns are checked together and the source can share its calls.
    const beat = since(endedAt) < 1_000 && !failures ? 2_000 : since(endedAt) < 2 * MINUTE ? 32_000 : 64_000;
    return beat - (Date.now() % beat);
  }
  const least = step === "signing" ? 1_000 : 200;
  return Math.min(Math.max(least * 2 ** failures, since(submittedAt) / 20), abandoned ? MINUTE : 12_000);
}
