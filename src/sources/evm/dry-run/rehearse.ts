import type { Hex } from "viem";
import { payoutWarnings } from "../../../state/payout.js";
import type { RefundAmount, RefundCall, RefundReason, RefundWarning } from "../../../state/types.js";
import { NOBODY } from "../address.js";
import { nativeCurrency } from "../currency.js";
import type { Payload } from "../payload.js";
import { call, ifOffered, type Message, request } from "../rpc.js";
import { type Candidate, quotedFor, refundMessage, stakeOf } from "./candidate.js";
import { explain } from "./explain.js";
import { type Flow, measure, type Measurement, type Trial } from "./measure.js";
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

  // From the untouched account first: a probe would hide a smart account's own code.
  const [result, isContractWallet] = await Promise.all([
    call(stage.chain.client, message, stage.block),
    stage.isContractWallet(),
  ]);
  if (!result.ok) {
    const reason = await explain(stage, candidate, message, result);
    return { reason, cause: result.cause, mayBeAbsent: reason === "unknown" || isSilent(result) };
  }

  const [measurement, fee, relayed] = await Promise.all([
    measure(stage, trial),
    feeOf(stage, message),
    // Someone else always starts a contract wallet's transaction, which some contracts refuse.
    isContractWallet && probeCall(stage, message, [], NOBODY),
  ]);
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

async function feeOf(stage: Stage, message: Message): Promise<RefundAmount | undefined> {
  const block = stage.block === "pending" ? [stage.block] : [];
  const [gas, price] = await Promise.all([
    ifOffered(request<Hex>(stage.chain.client, "eth_estimateGas", message, ...block)),
    stage.gasPrice(),
  ]);
  return gas && price ? { value: BigInt(gas) * BigInt(price), ...nativeCurrency(stage.chain) } : undefined;
}
