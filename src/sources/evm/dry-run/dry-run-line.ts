import { RefundError } from "../../../state/error.js";
import type { Contract } from "../read/item-results.js";
import { targetOf } from "../read/refund-call.js";
import { approvalOf, findApproval } from "./approval.js";
import { attemptOf, callsOf, stepOf } from "./attempt.js";
import type { Candidate } from "./candidate.js";
import { dryRunWithClaim } from "./claims.js";
import type { DryRunContext } from "./context.js";
import { dryRun, type Pass, type Refusal } from "./dry-run.js";
import { memoryOf, type Route } from "./memory.js";
import type { Step } from "./payload.js";
import { largestAccepted } from "./probe.js";
import { balanceView } from "./scenario.js";

// No function is known to have this selector.
const NO_SUCH_CALL = "0x9d3c71e5";

/**
 * Dry-runs one line by itself, finding the calls that the contract has and, if need be, how much it will take.
 * `undo` is set where an earlier step of this return has given an approval.
 */
export async function dryRunLine(run: DryRunContext, candidate: Candidate, undo?: Step): Promise<Pass | Refusal> {
  const { contract } = candidate.itemResults;
  const refusals: Refusal[] = [];
  for (const refund of callsToTry(contract)) {
    const outcome = await dryRunMost(run, refund, candidate, undo);
    if ("call" in outcome) {
      const learnt = { ...outcome.attempt.route, token: outcome.observation?.paid?.token };
      memoryOf(run.chain).contracts.set(contract.settings.contract, learnt);
    }
    if ("call" in outcome || !outcome.mayBeAbsent) return outcome;
    refusals.push(outcome);
  }

  const to = targetOf(contract);
  const isIgnored = refusals.some(({ paysNothing }) => paysNothing);
  if (!isIgnored || !(await run.call({ from: candidate.account, to, data: NO_SUCH_CALL })).ok) return refusals[0]!;
  const message = `${to} accepts any call, and no known refund call does anything. Give it a \`dialect\` with its own.`;
  return (
    refusals.find(({ revert }) => revert) ?? { reason: "unreadable", cause: new RefundError("needs-setting", message) }
  );
}

/** Those that the contract was seen to have, and its dialect's usual one. With none seen, all that it names. */
export function callsToTry({ dialect, results }: Contract): readonly string[] {
  const seen = dialect!.refund.filter((call) => [...results.present].some(({ signature }) => signature === call));
  return seen.length ? [...new Set([...seen, dialect!.refund[0]!])] : dialect!.refund;
}

/** One refund call for these lines, with the approval before it and the claim after it that it turns out to need. */
export async function dryRunRoute(
  run: DryRunContext,
  candidates: readonly Candidate[],
  route: Route,
  undo?: Step,
): Promise<Pass | Refusal> {
  const refund = stepOf("return", route.refund, candidates);
  if (!refund) return { reason: "unknown", mayBeAbsent: true };
  const approval = await findApproval(run, candidates[0]!, { ...refund, from: candidates[0]!.account }, undo);
  const attempt = attemptOf(candidates, route, approval)!;
  const outcome = await dryRun(run, attempt);
  // Money that goes to another address may be held there for the buyer.
  const isUnpaid = "call" in outcome ? !outcome.observation?.paid : outcome.paysNothing;
  const claimed = isUnpaid ? await dryRunWithClaim(run, attempt, outcome.observation) : undefined;
  // The first refusal says more: whether the call did anything at all.
  const addsNothing = claimed && "reason" in claimed && "reason" in outcome && claimed.reason === outcome.reason;
  return addsNothing ? outcome : (claimed ?? outcome);
}

/** "All" can be less than the balance, since part of it may be a gift, and no standard view says how much. */
async function dryRunMost(
  run: DryRunContext,
  refund: string,
  candidate: Candidate,
  undo?: Step,
): Promise<Pass | Refusal> {
  const { line, holding, whole, itemResults } = candidate;
  const tryWith = (changes?: Partial<Candidate>): Promise<Pass | Refusal> =>
    dryRunRoute(run, [{ ...candidate, ...changes }], { refund }, undo);
  if (!holding.divisible || line.quantity !== undefined) return tryWith();

  const outcome = whole === undefined ? undefined : await tryWith();
  const isQuoteForAll = whole !== undefined && !itemResults.contract.dialect!.quotePerToken;
  const reason = outcome && "reason" in outcome ? outcome.reason : undefined;
  // Asking for more than was bought can also fail as an empty escrow does.
  const isBlamedOnSeller = reason === "seller-cannot-pay" && isQuoteForAll && !!candidate.quote.value;
  const mayBeTooMuch = reason === "too-many" || reason === "unknown" || isBlamedOnSeller;
  const endsInQuantity = /uint256\)$/.test(refund) && (itemResults.id === undefined || refund.includes(","));
  if (outcome && !(mayBeTooMuch && endsInQuantity)) return outcome;

  const { address, settings } = itemResults.contract;
  const high = whole ?? (await run.read(balanceView(settings.paymentToken!, address)));
  const all = { ...candidate, quantity: high };
  const attempt = attemptOf([all], { refund }, approvalOf(all))!;
  const steps = attempt.steps.filter(({ action }) => action !== "revoke");
  const most = await largestAccepted(run, callsOf({ ...attempt, steps }, run.nextTimestamp), high);
  if (outcome && !most) return outcome;
  if (most === undefined) {
    throw new RefundError(
      "invalid-quantity",
      `${address} does not say what it holds for the account. Pass a quantity.`,
    );
  }
  // One unit is enough to hear why nothing can be returned.
  const quantity = most || 1n;
  const found = await tryWith({ quantity, whole: isQuoteForAll ? quantity : whole });
  const received = ("call" in found && found.observation?.paid?.received) || 0n;
  if (isBlamedOnSeller && received < candidate.quote.value!) return outcome!;
  return "reason" in found && found.reason === "too-many" ? { ...found, reason: "not-eligible" } : found;
}
