import type { RefundAmount } from "../../../state/types.js";
import { ifOffered } from "../rpc/call.js";
import { approvalStands } from "./approval.js";
import { type Candidate, encodeStep, type Step } from "./attempt.js";
import { type DryRunContext, feeRateFor } from "./context.js";
import { explainRevert, type Pass, type Refusal } from "./dry-run.js";
import { callOf, type Payload } from "./payload.js";
import { dryRunClaim } from "./route.js";

/**
 * What is left of a paused return whose `return` step is mined or, with `onlyRevoke`, the taking back of its approval.
 * Nothing, if no step is needed any more.
 */
export async function dryRunRest(
  run: DryRunContext,
  candidates: readonly Candidate[],
  paused: Payload,
  onlyRevoke = false,
): Promise<Pass | Refusal | undefined> {
  const left = (paused.steps ?? []).filter(({ action }) => !paused.done?.includes(action));
  const claim = paused.done?.includes("return") && left.find(({ action }) => action === "claim");
  const wantsRevoke = onlyRevoke || left.some(({ action }) => action === "revoke");
  const revoke = wantsRevoke ? await dryRunRevoke(run, candidates, paused) : undefined;
  if (!claim) return revoke;
  if (revoke && (onlyRevoke || claim.later)) {
    return "call" in revoke ? append(revoke, { ...claim, later: true }, paused) : revoke;
  }

  const { dialect } = candidates[0]!.itemResults.contract;
  const claims = dialect?.claim ?? [];
  const planned = claims.filter((signature) => encodeStep("claim", signature, candidates)?.data === claim.data);
  const outcome = await dryRunClaim(run, candidates, planned.length ? planned : claims);
  // A claim that was collected elsewhere leaves the approval to take back.
  if ("reason" in outcome) return (outcome.reason === "already-used" && revoke) || outcome;

  // A withdrawal may bring an older credit too, which is no part of this return.
  const { call } = outcome;
  const excess = call.payout && paused.payout ? call.payout.value - BigInt(paused.payout) : 0n;
  // A falling refund was agreed at its least, so only the credit that was measured beforehand is older.
  const known = dialect?.falling ? BigInt(paused.credited ?? 0) : excess;
  const older = known < excess ? known : excess;
  if (older > 0n && call.payout!.currency === paused.currency?.currency) {
    call.payout = { ...call.payout!, value: call.payout!.value - older };
    Object.assign(call.payload, { payout: String(call.payout.value), credited: String(older) });
  }
  return revoke && "call" in revoke ? append(outcome, paused.undo!, paused) : outcome;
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
    call.payload.payout = paused.payout;
  }
  return pass;
}

function agreedPayout({ payout, currency }: Payload): RefundAmount | null {
  if (!payout || !currency) return null;
  return { value: BigInt(payout), decimals: currency.decimals, symbol: currency.symbol, currency: currency.currency };
}
