import { RefundError } from "../../../state/error.js";
import { readBalance } from "../calldata.js";
import { type Candidate, refundMessage } from "./candidate.js";
import { probeLargest } from "./probe.js";
import { type Pass, type Refusal, rehearse } from "./rehearse.js";
import type { Stage } from "./stage.js";

/** Dry-runs one line by itself, finding the call that the contract has and, if need be, how much it will take. */
export async function rehearseLine(stage: Stage, candidate: Candidate): Promise<Pass | Refusal> {
  const refusals: Refusal[] = [];
  for (const signature of candidate.evidence.contract.dialect!.refund) {
    const outcome = await rehearseMost(stage, signature, candidate);
    if ("call" in outcome || !outcome.mayBeAbsent) return outcome;
    refusals.push(outcome);
  }
  return refusals[0]!;
}

/** "All" can be less than the balance, since part of it may be a gift, and no standard view says how much. */
async function rehearseMost(stage: Stage, signature: string, candidate: Candidate): Promise<Pass | Refusal> {
  const { line, holding, whole, evidence } = candidate;
  if (!holding.divisible || line.quantity !== undefined) return rehearse(stage, signature, [candidate]);

  const outcome = whole === undefined ? undefined : await rehearse(stage, signature, [candidate]);
  const mayBeTooMuch = outcome && "reason" in outcome && ["too-many", "unknown"].includes(outcome.reason);
  const endsInQuantity = /uint256\)$/.test(signature) && (evidence.id === undefined || signature.includes(","));
  if (outcome && !(mayBeTooMuch && endsInQuantity)) return outcome;

  const { address, settings, dialect } = evidence.contract;
  const high = whole ?? (await readBalance(stage.chain.client, settings.paymentToken!, address, stage.block));
  const message = refundMessage(signature, [{ ...candidate, quantity: high }], stage.account)!;
  const most = await probeLargest(stage, message, high);
  if (outcome && !most) return outcome;
  if (most === undefined) {
    throw new RefundError(
      "invalid-quantity",
      `${address} does not say what it holds for the account. Pass a quantity.`,
    );
  }
  // One unit is enough to hear why nothing can be returned.
  const quantity = most || 1n;
  const isQuoteForAll = whole !== undefined && !dialect!.quotePerToken;
  const found = await rehearse(stage, signature, [{ ...candidate, quantity, whole: isQuoteForAll ? quantity : whole }]);
  return "reason" in found && found.reason === "too-many" ? { ...found, reason: "not-eligible" } : found;
}
