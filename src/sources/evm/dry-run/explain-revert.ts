import type { RefundReason } from "../../../state/types.js";
import { NATIVE } from "../rpc/address.js";
import { readBalance } from "../rpc/calldata.js";
import { type Attempt, callsOf, LOOK_AHEAD } from "./attempt.js";
import { type Candidate, payerOf, quotedFor } from "./candidate.js";
import type { DryRunContext } from "./context.js";
import { runInProbe } from "./probe.js";
import { retried } from "./retry.js";
import { meaningOf, type Revert } from "./reverts.js";

// This close to the deadline, it may have passed between the reading and the dry run.
const LAST_MOMENTS = 60_000;
const LAST_BLOCKS = 30;

/** One plain reason for a revert that the facts did not foresee. */
export async function explainRevert(run: DryRunContext, attempt: Attempt, revert: Revert): Promise<RefundReason> {
  const candidate = attempt.candidates[0]!;
  const { itemResults, holding } = candidate;
  const meaning = meaningOf(revert, payerOf(itemResults.contract), itemResults.contract.settings.errors);
  const isUnclear = meaning === "unknown" || meaning === "payment-failed";

  // Contracts say "expired" of whatever they refuse, even with no window at all or with days of one left.
  const isCatchAll = meaning === "expired" && (holding.purchase === "none" || hasTimeLeft(run, candidate));
  if (isCatchAll) return itemResults.isLocked() ? "locked" : "not-eligible";
  const isReturn = attempt.steps.some(({ action }) => action === "return");
  if (isReturn && holding.purchase === "none" && (isUnclear || meaning === "too-many")) return "not-eligible";
  if (!isUnclear) return meaning;
  if (await passesIfPayable(run, attempt)) return "seller-cannot-pay";
  // With the currency unknown, having no ether is weaker evidence than a lock.
  if (!candidate.quote.currency && itemResults.isLocked()) return "locked";
  if (meaning === "payment-failed" && (await isShort(run, candidate))) return "seller-cannot-pay";
  return itemResults.isLocked() ? "locked" : "unknown";
}

export function hasTimeLeft({ now, height }: DryRunContext, { facts, itemResults }: Candidate): boolean {
  const deadline = facts.window?.deadline;
  if (deadline?.estimated) return Number(itemResults.value("deadline")) - height > LAST_BLOCKS;
  const triedAt = now + (itemResults.contract.dialect!.falling ? LOOK_AHEAD * 1000 : 0);
  return !!deadline && deadline.at - triedAt > LAST_MOMENTS;
}

/** With the payer rich and the account able to take a payment. If it then passes, paying was the trouble. */
async function passesIfPayable(run: DryRunContext, attempt: Attempt): Promise<boolean> {
  const { account, itemResults } = attempt.candidates[0]!;
  const calls = callsOf(attempt, run.nextTimestamp);
  const [trace] = await runInProbe(run, [{ calls, views: [account], funded: payerOf(itemResults.contract) }], account);
  return !!trace && !trace.revert;
}

async function isShort({ chain, block }: DryRunContext, candidate: Candidate): Promise<boolean> {
  const { quote, itemResults } = candidate;
  const payer = payerOf(itemResults.contract);
  const held = await retried(() => readBalance(chain.client, quote.currency ?? NATIVE, payer, block));
  return held < (quotedFor([candidate]) ?? 1n);
}
