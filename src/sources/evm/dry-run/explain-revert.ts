import type { RefundReason } from "../../../state/types.js";
import { NATIVE } from "../rpc/address.js";
import { call, ifOffered } from "../rpc/call.js";
import { readBalance } from "../rpc/calldata.js";
import type { Message } from "../rpc/request.js";
import { type Candidate, quotedFor } from "./candidate.js";
import { probeAt } from "./probe.js";
import { meaningOf, type Revert } from "./reverts.js";
import type { DryRunContext } from "./context.js";

// This close to the deadline, it may have passed between the reading and the dry run.
const LAST_MOMENTS = 60_000;
const LAST_BLOCKS = 30;
const PLENTY = `0x${"f".repeat(30)}`;

/** One plain reason for a revert that the facts did not foresee. */
export async function explainRevert(
  run: DryRunContext,
  candidate: Candidate,
  message: Message,
  revert: Revert,
): Promise<RefundReason> {
  const { itemResults, holding } = candidate;
  const { address, settings } = itemResults.contract;
  const meaning = meaningOf(revert, address, settings.errors);
  const isUnclear = meaning === "unknown" || meaning === "payment-failed";

  // Contracts say "expired" of whatever they refuse, even with no window at all or with days of one left.
  const isCatchAll = meaning === "expired" && (holding.purchase === "none" || hasTimeLeft(run, candidate));
  if (isCatchAll) return itemResults.isLocked() ? "locked" : "not-eligible";
  if (holding.purchase === "none" && (isUnclear || meaning === "too-many")) return "not-eligible";
  if (!isUnclear) return meaning;
  if (await passesIfPayable(run, candidate, message)) return "seller-cannot-pay";
  // With the currency unknown, having no ether is weaker evidence than a lock.
  if (!candidate.quote.currency && itemResults.isLocked()) return "locked";
  if (meaning === "payment-failed" && (await isShort(run, candidate))) return "seller-cannot-pay";
  return itemResults.isLocked() ? "locked" : "unknown";
}

export function hasTimeLeft({ now, height }: DryRunContext, { facts, itemResults }: Candidate): boolean {
  const deadline = facts.window?.deadline;
  if (deadline?.estimated) return Number(itemResults.value("deadline")) - height > LAST_BLOCKS;
  return !!deadline && deadline.at - now > LAST_MOMENTS;
}

/** With the contract rich and the account able to take a payment. If it then passes, paying was the trouble. */
async function passesIfPayable(run: DryRunContext, { itemResults }: Candidate, message: Message): Promise<boolean> {
  const overrides = {
    [itemResults.contract.address]: { balance: PLENTY },
    ...((await run.isContractWallet()) && probeAt(run.account)),
  };
  return !!(await ifOffered(call(run.chain.client, message, run.block, overrides)))?.ok;
}

async function isShort({ chain, block }: DryRunContext, candidate: Candidate): Promise<boolean> {
  const { quote, itemResults } = candidate;
  const held = await readBalance(chain.client, quote.currency ?? NATIVE, itemResults.contract.address, block);
  return held < (quotedFor([candidate]) ?? 1n);
}
