import { RefundError } from "../../../state/error.js";
import { readBalance } from "../calldata.js";
import type { Contract } from "../read/evidence.js";
import { type Candidate, refundMessage } from "./candidate.js";
import { probeLargest } from "./probe.js";
import { type Pass, type Refusal, rehearse } from "./rehearse.js";
import type { Stage } from "./stage.js";

/** Dry-runs one line by itself, finding the call that the contract has and, if need be, how much it will take. */
export async function rehearseLine(stage: Stage, candidate: Candidate): Promise<Pass | Refusal> {
  const refusals: Refusal[] = [];
  for (const signature of callsToTry(candidate.evidence.contract)) {
    const outcome = await rehearseMost(stage, signature, candidate);
    if ("call" in outcome || !outcome.mayBeAbsent) return outcome;
    refusals.push(outcome);
  }
  return refusals[0]!;
}

/** Those that the contract was seen to have, and its dialect's usual one. With none seen, all that it names. */
function callsToTry({ dialect, sheet }: Contract): readonly string[] {
  const seen = dialect!.refund.filter((call) => [...sheet.present].some(({ signature }) => signature === call));
  return seen.length ? [...new Set([...seen, dialect!.refund[0]!])] : dialect!.refund;
}

/** "All" can be less than the balance, since part of it may be a gift, and no standard view says how much. */
async function rehearseMost(stage: Stage, signature: string, candidate: Candidate): Promise<Pass | Refusal> {
  const { line, holding, whole, evidence } = candidate;
  if (!holding.divisible || line.quantity !== undefined) return rehearse(stage, signature, [candidate]);

  const outcome = whole === undefined ? undefined : await rehearse(stage, signature, [candidate]);
  const isQuoteForAll = whole !== undefined && !evidence.contract.dialect!.quotePerToken;
  const reason = outcome && "reason" in outcome ? outcome.reason : undefined;
  // Asking for more than was bought can also fail as an empty escrow does.
  const isBlamedOnSeller = reason === "seller-cannot-pay" && isQuoteForAll && !!candidate.quote.value;
  const mayBeTooMuch = reason === "too-many" || reason === "unknown" || isBlamedOnSeller;
  const endsInQuantity = /uint256\)$/.test(signature) && (evidence.id === undefined || signature.includes(","));
  if (outcome && !(mayBeTooMuch && endsInQuantity)) return outcome;

  const { address, settings } = evidence.contract;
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
  const found = await rehearse(stage, signature, [{ ...candidate, quantity, whole: isQuoteForAll ? quantity : whole }]);
  if (isBlamedOnSeller && !paysInFull(found)) return outcome!;
  return "reason" in found && found.reason === "too-many" ? { ...found, reason: "not-eligible" } : found;
}

function paysInFull(outcome: Pass | Refusal): boolean {
  return "call" in outcome && !!outcome.flow && !outcome.warnings.includes("pays-less");
}
