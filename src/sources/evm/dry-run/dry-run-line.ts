import { RefundError } from "../../../state/error.js";
import { readBalance } from "../rpc/calldata.js";
import type { Contract } from "../read/item-results.js";
import { refundMessage } from "../read/refund-call.js";
import { type Candidate } from "./candidate.js";
import { probeLargest } from "./probe.js";
import { type Pass, type Refusal, dryRun } from "./dry-run.js";
import type { DryRunContext } from "./context.js";

/** Dry-runs one line by itself, finding the call that the contract has and, if need be, how much it will take. */
export async function dryRunLine(run: DryRunContext, candidate: Candidate): Promise<Pass | Refusal> {
  const refusals: Refusal[] = [];
  for (const signature of callsToTry(candidate.itemResults.contract)) {
    const outcome = await dryRunMost(run, signature, candidate);
    if ("call" in outcome || !outcome.mayBeAbsent) return outcome;
    refusals.push(outcome);
  }
  return refusals[0]!;
}

/** Those that the contract was seen to have, and its dialect's usual one. With none seen, all that it names. */
function callsToTry({ dialect, results }: Contract): readonly string[] {
  const seen = dialect!.refund.filter((call) => [...results.present].some(({ signature }) => signature === call));
  return seen.length ? [...new Set([...seen, dialect!.refund[0]!])] : dialect!.refund;
}

/** "All" can be less than the balance, since part of it may be a gift, and no standard view says how much. */
async function dryRunMost(run: DryRunContext, signature: string, candidate: Candidate): Promise<Pass | Refusal> {
  const { line, holding, whole, itemResults } = candidate;
  if (!holding.divisible || line.quantity !== undefined) return dryRun(run, signature, [candidate]);

  const outcome = whole === undefined ? undefined : await dryRun(run, signature, [candidate]);
  const isQuoteForAll = whole !== undefined && !itemResults.contract.dialect!.quotePerToken;
  const reason = outcome && "reason" in outcome ? outcome.reason : undefined;
  // Asking for more than was bought can also fail as an empty escrow does.
  const isBlamedOnSeller = reason === "seller-cannot-pay" && isQuoteForAll && !!candidate.quote.value;
  const mayBeTooMuch = reason === "too-many" || reason === "unknown" || isBlamedOnSeller;
  const endsInQuantity = /uint256\)$/.test(signature) && (itemResults.id === undefined || signature.includes(","));
  if (outcome && !(mayBeTooMuch && endsInQuantity)) return outcome;

  const { address, settings } = itemResults.contract;
  const high = whole ?? (await readBalance(run.chain.client, settings.paymentToken!, address, run.block));
  const message = refundMessage(signature, [{ ...candidate, quantity: high }], run.account)!;
  const most = await probeLargest(run, message, high);
  if (outcome && !most) return outcome;
  if (most === undefined) {
    throw new RefundError(
      "invalid-quantity",
      `${address} does not say what it holds for the account. Pass a quantity.`,
    );
  }
  // One unit is enough to hear why nothing can be returned.
  const quantity = most || 1n;
  const found = await dryRun(run, signature, [{ ...candidate, quantity, whole: isQuoteForAll ? quantity : whole }]);
  if (isBlamedOnSeller && !paysInFull(found)) return outcome!;
  return "reason" in found && found.reason === "too-many" ? { ...found, reason: "not-eligible" } : found;
}

function paysInFull(outcome: Pass | Refusal): boolean {
  return "call" in outcome && !!outcome.flow && !outcome.warnings.includes("pays-less");
}
