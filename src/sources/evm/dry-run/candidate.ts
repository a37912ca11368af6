import type { Address, Hex } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundLine, RefundReason } from "../../../state/types.js";
import { encodeCall } from "../calldata.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { parameterTypes } from "../lens/question.js";
import type { Stake } from "../payload.js";
import type { Contract, Evidence } from "../read/evidence.js";
import { factsOf, type Quote, quoteOf } from "../read/facts.js";
import { type Holding, holdingOf } from "../read/holding.js";
import type { Timeline } from "../time/timeline.js";

/** One line, with all that the chain says of it. */
export interface Candidate {
  line: RefundLine;
  evidence: Evidence;
  facts: RefundFacts;
  holding: Holding;
  quote: Quote;
  /** What is to be returned of a divisible item, and the quantity that the quote is for. */
  quantity?: bigint;
  whole?: bigint;
}

export function candidateOf(line: RefundLine, evidence: Evidence, timeline: Timeline): Candidate {
  const facts = factsOf(evidence, timeline);
  const holding = holdingOf(evidence);
  const quote = evidence.contract.dialect ? quoteOf(evidence, holding, timeline) : { isNamed: false };
  const whole = holding.divisible?.quantity;
  return { line, evidence, facts, holding, quote, whole, quantity: holding.divisible && (line.quantity ?? whole) };
}

/** Facts come before any dry run, because the texts of reverts mislead. */
export function refusalByFacts({ line, facts, holding, whole }: Candidate): RefundReason | undefined {
  if (facts.used) return "already-used";
  if (!facts.isHolder) return "not-owner";
  if (facts.window?.status === "none") return "not-eligible";
  if (facts.window?.status === "closed") return "expired";
  if (facts.window?.opens !== undefined) return "not-open-yet";
  const most = holding.divisible ? whole : 1n;
  return most !== undefined && (line.quantity ?? most) > most ? "too-many" : undefined;
}

/** The sum of the lines' quotes, each scaled to its quantity, if they all have one. */
export function quotedFor(candidates: readonly Candidate[]): bigint | undefined {
  let total = 0n;
  for (const { quote, quantity, whole, evidence } of candidates) {
    const value = evidence.contract.kind === "escrow" && whole === undefined ? quantity : quote.value;
    if (value === undefined) return undefined;
    total += quantity && whole ? (value * quantity) / whole : value;
  }
  return total;
}

export function takesMany(signature: string): boolean {
  return signature.includes("[]");
}

/** The transaction for these lines of one contract. Nothing, if a number is too large for its parameter. */
export function refundMessage(
  signature: string,
  candidates: readonly Candidate[],
  from: Address,
): { from: Address; to: Address; data: Hex } | undefined {
  const { contract } = candidates[0]!.evidence;
  const ids = candidates.map(({ evidence }) => evidence.id!);
  const quantities = candidates.map(({ quantity }) => quantity!);
  const numbers = contract.kind === "erc721" || contract.kind === "erc1155" ? [ids, quantities] : [quantities];

  let fits = true;
  const args = parameterTypes(signature).map((type) => {
    if (type === "address") return contract.settings.escrow ?? from;
    const values = numbers.shift()!;
    fits &&= values.every((value) => value >> BigInt(parseInt(type.slice("uint".length))) === 0n);
    return takesMany(type) ? values : values[0];
  });
  return fits ? { from, to: targetOf(contract), data: encodeCall(signature, args) } : undefined;
}

export function stakeOf({ evidence, quantity }: Candidate, account: Address): Stake | undefined {
  const { kind, address } = evidence.contract;
  const view = kind === "erc721" ? OWNER : kind === "erc1155" ? BALANCE_OF_ID : BALANCE;
  const before = evidence.answer(view);
  if (before === undefined) return undefined;
  const args = view.args.map((arg) => (arg === "id" ? evidence.id : account));
  const stake = { to: address, data: encodeCall(view.signature, args), before: String(before) };
  return quantity === undefined ? stake : { ...stake, quantity: String(quantity) };
}

function targetOf({ kind, address, settings }: Contract): Address {
  return kind === "escrow" ? settings.paymentToken! : address;
}
