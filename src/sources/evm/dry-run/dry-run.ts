import type { Hex } from "viem";
import { payoutWarnings } from "../../../state/payout.js";
import type { RefundAmount, RefundCall, RefundReason, RefundWarning } from "../../../state/types.js";
import { NOBODY } from "../rpc/address.js";
import { call, type CallResult, ifOffered } from "../rpc/call.js";
import { nativeCurrency } from "../read/currency.js";
import type { Payload } from "./payload.js";
import { type Block, type Message, request } from "../rpc/request.js";
import { refundMessage } from "../read/refund-call.js";
import { type Candidate, quotedFor, holdingCheckOf } from "./candidate.js";
import { dataFeeOf } from "./data-fee.js";
import { explainRevert, hasTimeLeft } from "./explain-revert.js";
import { type Flow, measureByProbe, measureBySimulation, type Measurement, type DryRunCall } from "./measure.js";
import { probeCall } from "./probe.js";
import { isSilent } from "./reverts.js";
import type { DryRunContext } from "./context.js";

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

export function dryRunCallOf(signature: string, candidates: readonly Candidate[], from: Hex): DryRunCall | undefined {
  const message = refundMessage(signature, candidates, from);
  const stakes = candidates.flatMap((candidate) => holdingCheckOf(candidate, from) ?? []);
  return message && { message, candidate: candidates[0]!, stakes };
}

/** Dry-runs one call for these lines of one contract. */
export async function dryRun(
  run: DryRunContext,
  signature: string,
  candidates: readonly Candidate[],
): Promise<Pass | Refusal> {
  const dryRunCall = dryRunCallOf(signature, candidates, run.account);
  if (!dryRunCall) return { reason: "unknown", mayBeAbsent: true };
  const { message, candidate } = dryRunCall;

  const gas = estimateGas(run, message);
  const [revert, simulated, price, dataFee, isContractWallet] = await Promise.all([
    findRevert(run, dryRunCall, gas),
    measureBySimulation(run, dryRunCall),
    run.gasPrice(),
    dataFeeOf(run.chain, message),
    run.isContractWallet(),
  ]);
  if (revert) {
    const reason = await explainRevert(run, candidate, message, revert);
    return { reason, cause: revert.cause, mayBeAbsent: reason === "unknown" || isSilent(revert) };
  }

  const [measurement, units, relayed] = await Promise.all([
    typeof simulated === "object" ? simulated : measureByProbe(run, dryRunCall),
    ifOffered(gas),
    // Someone else always starts a contract wallet's transaction, which some contracts refuse.
    isContractWallet && probeCall(run, message, [], NOBODY),
  ]);
  const fee =
    units && price && dataFee !== undefined
      ? { value: BigInt(units) * BigInt(price) + dataFee, ...nativeCurrency(run.chain) }
      : undefined;
  if (relayed === "reverted" && typeof (await probeCall(run, message, [])) === "object") {
    return { reason: "seller-cannot-pay" };
  }
  const flow = measurement?.flows.find(({ received }) => received > 0n);
  if (measurement && !flow && !measurement.diverted) {
    const hasNoEffect = dryRunCall.stakes.length > 0 && !measurement.givenUp.length;
    if (measurement.isComplete || hasNoEffect) return { reason: "seller-cannot-pay", mayBeAbsent: hasNoEffect };
  }
  return { candidates, signature, flow, ...(await describe(run, candidates, dryRunCall, { measurement, flow, fee })) };
}

interface Observed {
  measurement?: Measurement;
  flow?: Flow;
  fee?: RefundAmount;
}

async function describe(
  run: DryRunContext,
  candidates: readonly Candidate[],
  { message, candidate, stakes }: DryRunCall,
  { measurement, flow, fee }: Observed,
): Promise<Pick<Pass, "call" | "warnings">> {
  const { quote, itemResults } = candidate;
  const moved = flow?.token ?? measurement?.diverted;
  const token = moved ?? quote.currency;
  const currency = token && (await run.currency(token, itemResults.contract));
  const payout = moved && currency ? { value: flow?.received ?? 0n, ...currency } : null;

  const value = quotedFor(candidates);
  const quotedIn = quote.isNamed ? await run.currency(quote.currency!, itemResults.contract) : currency;
  const quoted = value && quotedIn ? { value, ...quotedIn } : undefined;

  const warnings = moved && !flow ? ["pays-elsewhere" as const] : payoutWarnings({ payout, quoted, fee });
  // Paid in something else, the buyer gets none of what was promised.
  if (flow && quote.isNamed && flow.token !== quote.currency) warnings.push("pays-less");

  const payload: Payload = {
    chainId: run.chain.id,
    account: run.account,
    to: message.to,
    data: message.data,
    lines: candidates.map(({ itemResults: { contract, id }, quantity }) => ({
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

function estimateGas({ chain, block }: DryRunContext, message: Message): Promise<Hex> {
  return request<Hex>(chain.client, "eth_estimateGas", message, ...(block === "pending" ? [block] : []));
}

/** Runs the call from the untouched account, whose own code a probe would hide. An estimate of gas is such a run. */
async function findRevert(
  run: DryRunContext,
  { message, candidate }: DryRunCall,
  gas: Promise<Hex>,
): Promise<Extract<CallResult, { ok: false }> | undefined> {
  const callAt = (block: Block): Promise<CallResult> => call(run.chain.client, message, block);
  // Unless a date rules it out, the head may be the last block that would have taken the return.
  const mayBeClosing = run.knowsNextBlock && run.block !== "pending" && !hasTimeLeft(run, candidate);
  const results = await Promise.all([
    gas.catch(() => undefined).then((units) => (units ? undefined : callAt(run.block))),
    mayBeClosing ? ifOffered(callAt("pending")) : undefined,
  ]);
  return results.find((result) => result?.ok === false);
}
