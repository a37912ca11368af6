import type { Hex } from "viem";
import { payoutWarnings } from "../../../state/payout.js";
import type { RefundAmount, RefundCall, RefundReason, RefundWarning } from "../../../state/types.js";
import { NOBODY } from "../address.js";
import { call, type CallResult, ifOffered } from "../attempt.js";
import { nativeCurrency } from "../currency.js";
import type { Payload } from "../payload.js";
import { type Block, type Message, request } from "../rpc.js";
import { type Candidate, quotedFor, refundMessage, stakeOf } from "./candidate.js";
import { dataFeeOf } from "./data-fee.js";
import { explain, hasTimeLeft } from "./explain.js";
import { type Flow, measureByProbe, measureBySimulation, type Measurement, type Trial } from "./measure.js";
import { probeCall } from "./probe.js";
import { isSilent } from "./reverts.js";
import type { Stage } from "./stage.js";

export interface Pass {
  candidates: readonly Candidate[];
  signature: string;
  call: RefundCall & { payload: Payload };
  warnings: RefundWarning[];
  flow?: Flow;
}

export interface Refusal {
  reason: RefundReason;
  cause?: unknown;
  /** It looks just as it would if the contract had no such function. */
  mayBeAbsent?: boolean;
}

export function trialOf(signature: string, candidates: readonly Candidate[], from: Hex): Trial | undefined {
  const message = refundMessage(signature, candidates, from);
  const stakes = candidates.flatMap((candidate) => stakeOf(candidate, from) ?? []);
  return message && { message, candidate: candidates[0]!, stakes };
}

/** Dry-runs one call for these lines of one contract. */
export async function rehearse(
  stage: Stage,
  signature: string,
  candidates: readonly Candidate[],
): Promise<Pass | Refusal> {
  const trial = trialOf(signature, candidates, stage.account);
  if (!trial) return { reason: "unknown", mayBeAbsent: true };
  const { message, candidate } = trial;

  const gas = estimateGas(stage, message);
  const [revert, simulated, price, dataFee, isContractWallet] = await Promise.all([
    findRevert(stage, trial, gas),
    measureBySimulation(stage, trial),
    stage.gasPrice(),
    dataFeeOf(stage.chain, message),
    stage.isContractWallet(),
  ]);
  if (revert) {
    const reason = await explain(stage, candidate, message, revert);
    return { reason, cause: revert.cause, mayBeAbsent: reason === "unknown" || isSilent(revert) };
  }

  const [measurement, units, relayed] = await Promise.all([
    typeof simulated === "object" ? simulated : measureByProbe(stage, trial),
    ifOffered(gas),
    // Someone else always starts a contract wallet's transaction, which some contracts refuse.
    isContractWallet && probeCall(stage, message, [], NOBODY),
  ]);
  const fee =
    units && price && dataFee !== undefined
      ? { value: BigInt(units) * BigInt(price) + dataFee, ...nativeCurrency(stage.chain) }
      : undefined;
  if (relayed === "reverted" && typeof (await probeCall(stage, message, [])) === "object") {
    return { reason: "seller-cannot-pay" };
  }
  const flow = measurement?.flows.find(({ received }) => received > 0n);
  if (measurement && !flow && !measurement.diverted) {
    const hasNoEffect = trial.stakes.length > 0 && !measurement.givenUp.length;
    if (measurement.isComplete || hasNoEffect) return { reason: "seller-cannot-pay", mayBeAbsent: hasNoEffect };
  }
  return { candidates, signature, flow, ...(await describe(stage, candidates, trial, { measurement, flow, fee })) };
}

interface Observed {
  measurement?: Measurement;
  flow?: Flow;
  fee?: RefundAmount;
}

async function describe(
  stage: Stage,
  candidates: readonly Candidate[],
  { message, candidate, stakes }: Trial,
  { measurement, flow, fee }: Observed,
): Promise<Pick<Pass, "call" | "warnings">> {
  const { quote, evidence } = candidate;
  const moved = flow?.token ?? measurement?.diverted;
  const token = moved ?? quote.currency;
  const currency = token && (await stage.currency(token, evidence.contract));
  const payout = moved && currency ? { value: flow?.received ?? 0n, ...currency } : null;

  const value = quotedFor(candidates);
  const quotedIn = quote.isNamed ? await stage.currency(quote.currency!, evidence.contract) : currency;
  const quoted = value && quotedIn ? { value, ...quotedIn } : undefined;

  const warnings = moved && !flow ? ["pays-elsewhere" as const] : payoutWarnings({ payout, quoted, fee });
  // Paid in something else, the buyer gets none of what was promised.
  if (flow && quote.isNamed && flow.token !== quote.currency) warnings.push("pays-less");

  const payload: Payload = {
    chainId: stage.chain.id,
    account: stage.account,
    to: message.to,
    data: message.data,
    lines: candidates.map(({ evidence: { contract, id }, quantity }) => ({
      contract: contract.settings.contract,
      ...(id !== undefined && { tokenId: String(id) }),
      ...(quantity !== undefined && { quantity: String(quantity) }),
    })),
    currency: currency ? { ...currency, token } : null,
    payout: payout && String(payout.value),
    stakes: measurement?.givenUp ?? stakes,
  };
  const lines = candidates.map(({ line: { item }, quantity }) => (quantity ? { item, quantity } : { item }));
  return { call: { lines, payout, ...(quoted && { quoted }), ...(fee && { fee }), payload }, warnings };
}

function estimateGas({ chain, block }: Stage, message: Message): Promise<Hex> {
  return request<Hex>(chain.client, "eth_estimateGas", message, ...(block === "pending" ? [block] : []));
}

/** Runs the call from the untouched account, whose own code a probe would hide. An estimate of gas is such a run. */
async function findRevert(
  stage: Stage,
  { message, candidate }: Trial,
  gas: Promise<Hex>,
): Promise<Extract<CallResult, { ok: false }> | undefined> {
  const run = (block: Block): Promise<CallResult> => call(stage.chain.client, message, block);
  // Unless a date rules it out, the head may be the last block that would have taken the return.
  const mayBeClosing = stage.knowsNextBlock && stage.block !== "pending" && !hasTimeLeft(stage, candidate);
  const results = await Promise.all([
    gas.catch(() => undefined).then((units) => (units ? undefined : run(stage.block))),
    mayBeClosing ? ifOffered(run("pending")) : undefined,
  ]);
  return results.find((result) => result?.ok === false);
}
