import type { Cache } from "../cache.js";
import { AT_ONCE, isOld } from "../dry-runs.js";
import type { Entry } from "../entry.js";

// An escrow can empty and a lock can lift with no change in the facts.
const RECHECKS_PER_POLL = 0.25;

/**
 * What to do after a poll: try the failed dry runs again, and the oldest of those that a new block may have overturned.
 * It saves up while the chain is quiet, and on a busy one costs the same however many buttons there are.
 */
export function recheckerOf({ chains, dryRuns }: Cache): () => void {
  let allowance = AT_ONCE;
  return () => {
    const judged = [...chains.values()].flatMap(({ watched }) =>
      [...watched].filter((entry) => isOnShow(entry) && dryRuns.isWorthRunning(entry)),
    );
    for (const entry of judged) if (entry.verdict === "unavailable") dryRuns.enqueue(entry);
    allowance = Math.min(allowance + RECHECKS_PER_POLL, AT_ONCE);
    const due = judged.filter(isOld).sort((a, b) => a.checkedAt - b.checkedAt);
    for (const entry of due.slice(0, Math.floor(allowance))) {
      allowance--;
      dryRuns.enqueue(entry);
    }
  };
}

/** A refusal shows in badges and lists too, long after its button has gone. */
function isOnShow({ verdict, checkers }: Entry): boolean {
  return checkers ? !!verdict : typeof verdict === "object";
}
