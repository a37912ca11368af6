import { hasEnded, type ReturnRecord } from "./record.js";

const MINUTE = 60_000;
const WATCH_ENDING_FOR = 30 * MINUTE;
// A Safe's co-signers can take weeks.
const WATCH_ABANDONED_FOR = 30 * 24 * 60 * MINUTE;

/** A device's clock can be set back, which must not make a return young for ever. */
function since(moment: number): number {
  return Math.abs(Date.now() - moment);
}

/** Never once it is mined: "slow" offers to start again. */
export function isOverdue({ startedAt, submittedAt = startedAt, step }: ReturnRecord): boolean {
  return step === "signing" ? since(startedAt) > MINUTE : step === "submitted" && since(submittedAt) > 3 * MINUTE;
}

/** For a chain that never calls a block final. It takes one more check, however long the page was closed. */
export function hasStoodLong(endedAt: number): boolean {
  return since(endedAt) > WATCH_ENDING_FOR;
}

export function isWorthChecking(record: ReturnRecord): boolean {
  if (record.ticket === undefined) return false;
  if (hasEnded(record)) return !record.final || (record.step === "completed" && !record.announced);
  return !record.abandoned || since(record.startedAt) < WATCH_ABANDONED_FOR;
}

/** Quick at first, for a sub-second chain, and slower the longer nothing happens or the node keeps failing. */
export function pauseOf(record: ReturnRecord, failures: number): number {
  const { step, startedAt, submittedAt = startedAt, endedAt, abandoned } = record;
  const least = endedAt || step === "signing" ? 1_000 : 200;
  const share = endedAt ? since(endedAt) / 2 : since(submittedAt) / 20;
  return Math.min(Math.max(least * 2 ** failures, share), endedAt || abandoned ? MINUTE : 12_000);
}
