import type { Address } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundLine, RefundReason } from "../../../state/types.js";
import { encodeCall } from "../rpc/calldata.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import type { HoldingCheck } from "./payload.js";
import type { ItemResults } from "../read/item-results.js";
import { factsOf, type Quote, quoteOf } from "../read/facts.js";
import { type Holding, holdingOf } from "../read/holding.js";
import type { Timeline } from "../time/timeline.js";

/** One line, with all that the chain says of it. */
export interface Candidate {
  line: RefundLine;
  itemResults: ItemResults;
  facts: RefundFacts;
  holding: Holding;
  quote: Quote;
  /** What is to be returned of a divisible item, and the quantity that the quote is for. */
  quantity?: bigint;
  whole?: bigint;
}

export function candidateOf(line: RefundLine, itemResults: ItemResults, timeline: Timeline): Candidate {
  const facts = factsOf(itemResults, timeline);
  const holding = holdingOf(itemResults);
  const quote = itemResults.contract.dialect ? quoteOf(itemResults, holding, timeline) : { isNamed: false };
  const whole = holding.divisible?.quantity;
  return { line, itemResults, facts, holding, quote, whole, quantity: holding.divisible && (line.quantity ?? whole) };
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
  for (const { quote, quantity, whole, itemResults } of candidates) {
    const value = itemResults.contract.kind === "escrow" && whole === undefined ? quantity : quote.value;
    if (value === undefined) return undefined;
    total += quantity && whole ? (value * quantity) / whole : value;
  }
  return total;
}

export function holdingCheckOf({ itemResults, quantity }: Candidate, account: Address): HoldingCheck | undefined {
  const { kind, address } = itemResults.contract;
  const view = kind === "erc721" ? OWNER : kind === "erc1155" ? BALANCE_OF_ID : BALANCE;
  const before = itemResults.answer(view);
  if (before === undefined) return undefined;
  const args = view.args.map((arg) => (arg === "id" ? itemResults.id : account));
  const stake = { to: address, data: encodeCall(view.signature, args), before: String(before) };
  return quantity === undefined ? stake : { ...stake, quantity: String(quantity) };
}
