import type { RefundReason } from "../../../state/types.js";
import { NATIVE } from "../address.js";
import { call, ifOffered } from "../attempt.js";
import { readBalance } from "../calldata.js";
import type { Message } from "../rpc.js";
import { type Candidate, quotedFor } from "./candidate.js";
import { probeAt } from "./probe.js";
import { meaningOf, type Revert } from "./reverts.js";
import type { Stage } from "./stage.js";

// This close to the deadline, it may have passed between the reading and the dry run.
const LAST_MOMENTS = 60_000;
const LAST_BLOCKS = 30;
const PLENTY = `0x${"f".repeat(30)}`;

/** One plain reason for a revert that the facts did not foresee. */
export async function explain(
  stage: Stage,
  candidate: Candidate,
  message: Message,
  revert: Revert,
): Promise<RefundReason> {
  const { evidence, holding } = candidate;
  const { address, settings } = evidence.contract;
  const meaning = meaningOf(revert, address, settings.errors);
  const isUnclear = meaning === "unknown" || meaning === "payment-failed";

  // Contracts say "expired" of whatever they refuse, even with no window at all or with days of one left.
  const isCatchAll = meaning === "expired" && (holding.purchase === "none" || hasTimeLeft(stage, candidate));
  if (isCatchAll) return evidence.isLocked() ? "locked" : "not-eligible";
  if (holding.purchase === "none" && (isUnclear || meaning === "too-many")) return "not-eligible";
  if (!isUnclear) return meaning;
  if (await passesIfPayable(stage, candidate, message)) return "seller-cannot-pay";
  // With the currency unknown, having no ether is weaker evidence than a lock.
  if (!candidate.quote.currency && evidence.isLocked()) return "locked";
  if (meaning === "payment-failed" && (await isShort(stage, candidate))) return "seller-cannot-pay";
  return evidence.isLocked() ? "locked" : "unknown";
}

export function hasTimeLeft({ now, height }: Stage, { facts, evidence }: Candidate): boolean {
  const deadline = facts.window?.deadline;
  if (deadline?.estimated) return Number(evidence.value("deadline")) - height > LAST_BLOCKS;
  return !!deadline && deadline.at - now > LAST_MOMENTS;
}

/** With the contract rich and the account able to take a payment. If it then passes, paying was the trouble. */
async function passesIfPayable(stage: Stage, { evidence }: Candidate, message: Message): Promise<boolean> {
  const overrides = {
    [evidence.contract.address]: { balance: PLENTY },
    ...((await stage.isContractWallet()) && probeAt(stage.account)),
  };
  return !!(await ifOffered(call(stage.chain.client, message, stage.block, overrides)))?.ok;
}

async function isShort({ chain, block }: Stage, candidate: Candidate): Promise<boolean> {
  const { quote, evidence } = candidate;
  const held = await readBalance(chain.client, quote.currency ?? NATIVE, evidence.contract.address, block);
  return held < (quotedFor([candidate]) ?? 1n);
}
