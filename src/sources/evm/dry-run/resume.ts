import type { RefundAmount } from "../../../state/types.js";
import { ifOffered } from "../rpc/call.js";
import { approvalStands } from "./approval.js";
import { type Candidate, encodeStep, type Step } from "./attempt.js";
import { type DryRunContext, feeRateFor } from "./context.js";
import { explainRevert, type Pass, type Refusal } from "./dry-run.js";
import { callOf, type Payload } from "./payload.js";
import { dryRunClaim } from "./route.js";

/** Finds out why a paused return's claim is refused. It reads mined transactions, which no dry run does. */
export type ClaimReview = (
  run: DryRunContext,
  candidates: readonly Candidate[],
  paused: Payload,
  claim: Step,
  refusal: Refusal,
) => Promise<Refusal>;

/**
 * What is left of a paused return whose `return` step is mined or, with `onlyRevoke`, the taking back of its approval.
 * Nothing, if no step is needed any more.
 */
export async function dryRunRest(
  run: DryRunContext,
  candidates: readonly Candidate[],
  paused: Payload,
  onlyRevoke = false,
  review?: ClaimReview,
): Promise<Pass | Refusal | undefined> {
  const left = (paused.steps ?? []).filter(({ action }) => !paused.done?.includes(action));
  const claim = paused.done?.includes("return") && left.find(({ action }) => action === "claim");
  const wantsRevoke = onlyRevoke || left.some(({ action }) => action === "revoke");
  const revoke = wantsRevoke ? await dryRunRevoke(run, candidates, paused) : undefined;
  if (!claim) return revoke;
  if (revoke && (onlyRevoke || claim.later)) {
    return "call" in revoke ? append(revoke, { ...claim, later: true }, paused) : revoke;
  }

  const claims = candidates[0]!.itemResults.contract.dialect?.claim ?? [];
  const planned = claims.filter((signature) => encodeStep("claim", signature, candidates)?.data === claim.data);
  const outcome = await dryRunClaim(run, candidates, planned.length ? planned : claims);
  if ("reason" in outcome) {
    // A search that fails proves nothing, and must not hide the refusal.
    const refusal = (await review?.(run, candidates, paused, claim, outcome).catch(() => undefined)) ?? outcome;
    // A claim that was collected elsewhere leaves the approval to take back.
    return (refusal.reason === "already-used" && revoke) || refusal;
  }

  const { call } = outcome;
  if (call.payout && paused.payout && call.payout.currency === paused.currency?.currency) {
    const { value } = call.payout;
    const own = ownShareOf(value, paused, candidates.length < paused.lines.length);
    call.payout = { ...call.payout, value: own };
    if (own < value) Object.assign(call.payload, { payout: String(own), credited: String(value - own) });
  }
  return revoke && "call" in revoke ? append(outcome, paused.undo!, paused) : outcome;
}

/** A withdrawal may bring other credits too, which are no part of this return. In doubt, it is the sum agreed. */
function ownShareOf(claimed: bigint, paused: Payload, hasSkipped: boolean): bigint {
  const agreed = BigInt(paused.payout!);
  const rest = claimed - BigInt(paused.credited ?? 0);
  const isPlausible = rest >= (hasSkipped ? 1n : agreed) && rest <= BigInt(paused.most ?? agreed);
  return isPlausible ? rest : claimed < agreed ? claimed : agreed;
}

/** Takes back the approval that a paused return gave. Nothing, if it no longer stands. */
async function dryRunRevoke(
  run: DryRunContext,
  candidates: readonly Candidate[],
  paused: Payload,
): Promise<Pass | Refusal | undefined> {
  const { undo } = paused;
  if (!undo || !(await approvalStands(run, candidates[0]!, undo))) return undefined;
  const attempt = { candidates, route: { refund: "" }, steps: [undo], undo };
  const message = { ...undo, from: candidates[0]!.account };
  const [result, gas, feeFor] = await Promise.all([
    run.call(message),
    ifOffered(run.estimateGas(message)),
    feeRateFor(run, [undo]),
  ]);
  if (!result.ok) return { reason: await explainRevert(run, attempt, result), cause: result.cause };

  const amounts = { currency: paused.currency, payout: null, paysOtherCurrency: false };
  const call = callOf(run, attempt, { amounts, fee: feeFor(gas && BigInt(gas)) });
  if (paused.done?.includes("return")) call.payout = agreedPayout(paused);
  return { attempt, call, warnings: [] };
}

function append(pass: Pass, step: Step, paused: Payload): Pass {
  const { call } = pass;
  call.payload.steps!.push(step);
  call.actions!.push(step.action);
  call.payload.undo = paused.undo;
  if (step.later) {
    call.claimableAt = null;
    Object.assign(call.payload, { payout: paused.payout, most: paused.most, credited: paused.credited });
  }
  return pass;
}

function agreedPayout({ payout, currency }: Payload): RefundAmount | null {
  if (!payout || !currency) return null;
  return { value: BigInt(payout), decimals: currency.decimals, symbol: currency.symbol, currency: currency.currency };
}
