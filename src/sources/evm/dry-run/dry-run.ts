import type { Hex } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundReason, RefundWarning } from "../../../state/types.js";
import { ifOffered, readBalance, retried } from "../rpc/call.js";
import { NATIVE, NOBODY } from "../rpc/values.js";
import { type Attempt, callsOf, type Candidate, isToken, LOOK_AHEAD, payerOf, quotedFor } from "./attempt.js";
import { type DryRunContext, feeRateFor } from "./context.js";
import type { Measurement } from "./measure.js";
import { type Observation, observe } from "./observe.js";
import { amountsOf, callOf, type EvmCall, warningsOf } from "./payload.js";
import { runInProbe } from "./probe.js";
import { isSilent, meaningOf, type Revert } from "./reverts.js";

export interface Pass {
  attempt: Attempt;
  observation?: Observation;
  call: EvmCall;
  warnings: RefundWarning[];
}

export interface Refusal {
  attempt?: Attempt;
  observation?: Observation;
  reason: RefundReason;
  cause?: unknown;
  revert?: Revert;
  /** The calls pass, and bring the account nothing. */
  paysNothing?: boolean;
  /** It looks just as it would if the contract had no such function. */
  mayBeAbsent?: boolean;
}

// This close to the deadline, it may have passed between the reading and the dry run.
const LAST_MOMENTS = 60_000;
const LAST_BLOCKS = 30;

/** The thorough dry run of one attempt. */
export async function dryRun(run: DryRunContext, attempt: Attempt): Promise<Pass | Refusal> {
  const { candidates, steps } = attempt;
  const { account, seller, itemResults } = candidates[0]!;
  const isFalling = !!itemResults.contract.dialect!.falling;

  const gas = run.isPlan ? run.estimateGas({ ...steps[0]!, from: account }) : undefined;
  const [observation, atPresent, planRevert, feeFor, isContractWallet] = await Promise.all([
    observe(run, attempt),
    run.isPlan && isFalling ? observe(run, attempt, false) : undefined,
    gas && findRevert(run, attempt, gas),
    run.isPlan ? feeRateFor(run, steps) : undefined,
    run.isPlan && run.isContractWallet(account),
  ]);
  const refuse = (refusal: Refusal): Refusal => ({ attempt, observation, ...refusal });

  // One call by the holder needs no probe to pass or fail, and a probe may be all that the contract objects to.
  const isOneCall = !seller && steps.length === 1;
  const isOnlyProbed = isOneCall && !observation?.receipts;
  const revert = planRevert ?? (isOnlyProbed ? !gas && (await findRevert(run, attempt)) : observation?.revert);
  if (revert) {
    const reason = await explainRevert(run, attempt, revert);
    return refuse({ reason, revert, cause: revert.cause, mayBeAbsent: reason === "unknown" || isSilent(revert) });
  }
  if (!observation && !isOneCall) {
    const message = "The node cannot try several calls in a row. Use one that has eth_simulateV1.";
    return refuse({ reason: "unreadable", cause: new RefundError("unreachable", message) });
  }
  if (isContractWallet && (await refusesRelay(run, attempt))) return refuse({ reason: "seller-cannot-pay" });

  const measured = observation?.revert ? undefined : observation;
  const refusal = measured && refusalByMeasurement(attempt, measured, measured.seesAllPayments);
  if (refusal) return refuse(refusal);

  const estimate = gas && steps.length === 1 ? await ifOffered(gas) : undefined;
  const units = estimate ? BigInt(estimate) : measured?.receipts?.reduce((sum, { gasUsed }) => sum + gasUsed, 0n);
  const findings = { amounts: await amountsOf(run, candidates, measured), observation: measured, fee: feeFor?.(units) };
  const call = callOf(run, attempt, findings);
  if (isFalling && estimate) call.payload.gas = String((BigInt(estimate) * 5n) / 4n);
  if (isFalling && call.payout) {
    const current = atPresent?.paid && { ...call.payout, value: atPresent.paid.received };
    Object.assign(call, { atLeast: true }, current && { current });
    // As far above as the sum agreed is below, since a block can be dated earlier than its dry run.
    if (current) call.payload.most = String(2n * current.value - call.payout.value);
  }
  return { attempt, observation: measured, call, warnings: warningsOf(findings) };
}

/** Why calls that pass are still no refund of these lines. */
export function refusalByMeasurement(
  { candidates, steps }: Attempt,
  { takesOther, paid, diverted, taken, stakes }: Measurement,
  seesAllPayments: boolean,
): Refusal | undefined {
  const { itemResults } = candidates[0]!;
  const { contract } = itemResults;
  if (takesOther) return { reason: "takes-other" };

  const mustTake = isToken(contract) && !contract.dialect!.item && steps.some(({ action }) => action === "return");
  if (!paid && !diverted) {
    const hasNoEffect = !taken && !stakes.length;
    if (!seesAllPayments && !(mustTake && hasNoEffect)) return undefined;
    // A sale with no token may pay nothing, and not revert, for whoever has not paid in.
    const mayBeStranger = contract.kind === "sale" && !itemResults.sale && !itemResults.value("paidIn");
    const reason = mayBeStranger && hasNoEffect ? "not-owner" : "seller-cannot-pay";
    return { reason, paysNothing: true, mayBeAbsent: hasNoEffect };
  }
  if (!mustTake || taken === candidates.length) return undefined;
  const message =
    `${contract.address} pays and leaves the item, as a rebate does. ` +
    "If that is its refund, give it a `dialect` whose `item` says so.";
  return { reason: "unreadable", cause: new RefundError("needs-setting", message), paysNothing: !paid };
}

/** Makes the first call from the untouched account. An estimate of gas is such a call. */
async function findRevert(run: DryRunContext, attempt: Attempt, gas?: Promise<Hex>): Promise<Revert | undefined> {
  const message = callsOf(attempt, run.nextTimestamp)[0]!;
  // Unless a date rules it out, the head may be the last block that would have taken the return.
  const mayBeClosing = run.knowsNextBlock && run.block !== "pending" && !hasTimeLeft(run, attempt.candidates[0]!);
  const [estimate, next] = await Promise.all([
    gas?.catch(() => undefined),
    mayBeClosing ? ifOffered(run.call(message, "pending")) : undefined,
  ]);
  return [estimate ? undefined : await run.call(message), next].find((result) => result?.ok === false);
}

/** Someone else always starts a contract wallet's transaction, which some contracts refuse. */
async function refusesRelay(run: DryRunContext, attempt: Attempt): Promise<boolean> {
  const { account } = attempt.candidates[0]!;
  const calls = callsOf(attempt, run.nextTimestamp).filter(({ at }) => at === undefined);
  const scenario = { calls, views: [account] };
  const [relayed] = await runInProbe(run, [scenario], NOBODY);
  if (!relayed?.revert) return false;
  const [direct] = await runInProbe(run, [scenario], account);
  return !!direct && !direct.revert;
}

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
