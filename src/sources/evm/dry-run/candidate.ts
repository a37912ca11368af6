import type { Address } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundLine, RefundReason } from "../../../state/types.js";
import { refusalByFacts } from "../../refusals.js";
import type { Role } from "../dialects/types.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import type { ViewCall } from "../lens/view-call.js";
import { factsOf, type Quote, quoteOf } from "../read/facts.js";
import { type Holding, holdingOf } from "../read/holding.js";
import type { Contract, ItemResults } from "../read/item-results.js";
import type { ReadItem } from "./memory.js";
import { type View, viewFor } from "./scenario.js";

/** One line as one account would return it, with all that the chain says of it. */
export interface Candidate {
  line: RefundLine;
  account: Address;
  /** Set where the account does not hold the item, but is first given it by this one. */
  seller?: Address;
  itemResults: ItemResults;
  facts: RefundFacts;
  holding: Holding;
  quote: Quote;
  /** What is to be returned of a divisible item, and the quantity that the quote is for. */
  quantity?: bigint;
  whole?: bigint;
}

export function candidateOf(line: RefundLine, { itemResults, timeline }: ReadItem, account: Address): Candidate {
  const facts = factsOf(itemResults, timeline);
  const holding = holdingOf(itemResults);
  const quote = itemResults.contract.dialect ? quoteOf(itemResults, holding, timeline) : { isNamed: false };
  const whole = holding.divisible?.quantity;
  const quantity = holding.divisible && (line.quantity ?? whole);
  return { line, account, itemResults, facts, holding, quote, whole, quantity };
}

export function refusalOf({ line, facts, holding, whole, itemResults }: Candidate): RefundReason | undefined {
  const reason = refusalByFacts(facts, line.quantity, holding.divisible ? (whole ?? null) : 1n);
  return reason ?? (itemResults.contract.dialect ? undefined : "not-eligible");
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

/** Who owes the refund. */
export function payerOf({ address, settings }: Contract): Address {
  return settings.refundContract ?? address;
}

export function isToken({ kind }: Contract): boolean {
  return kind !== "escrow" && kind !== "sale";
}

/** The item's owner, or how much of it the account holds. A sale has no such view, and an escrow need not. */
export function holdingViewOf({ itemResults, account }: Candidate): { view: View; viewCall: ViewCall } | undefined {
  const { kind, address } = itemResults.contract;
  const viewCall = kind === "erc721" ? OWNER : kind === "erc1155" ? BALANCE_OF_ID : BALANCE;
  if (kind === "sale" || (kind === "escrow" && itemResults.answer(viewCall) === undefined)) return undefined;
  return { view: viewFor(address, viewCall, itemResults.id, account)[0]!, viewCall };
}

/** The views that the contract has for a role, about this line. */
export function roleViews({ itemResults: { contract, id }, account }: Candidate, role: Role): View[] {
  return (contract.views[role] ?? []).flatMap(({ viewCall }) => viewFor(payerOf(contract), viewCall, id, account));
}
