import type { Address, Hex } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundAction, RefundLine, RefundReason } from "../../../state/types.js";
import { refusalByFacts } from "../../refusals.js";
import { BALANCE, BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import type { Role } from "../dialects/types.js";
import type { ViewCall } from "../lens/view-call.js";
import { factsOf, type Quote, quoteOf } from "../read/facts.js";
import { type Contract, type Holding, holdingOf, type ItemResults } from "../read/item-results.js";
import type { ReadItem } from "../read/read.js";
import { refundMessage, takesMany } from "../read/refund-call.js";
import { encodeCall, type TimedCall } from "../rpc/call.js";
import { type View, viewFor } from "./probe.js";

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

/** One transaction of a return. */
export interface Step {
  action: RefundAction;
  to: Address;
  data: Hex;
  /** For `approve` and `revoke`: a view, and what it answers in decimal once the step has worked. */
  proof?: { to: Address; data: Hex; value: string };
  /** A `claim` that has to wait, and so cannot be sent with the steps before it. */
  later?: boolean;
}

/** The calls by which a contract refunds. */
export interface Route {
  refund: string;
  /** Set where `refund` itself pays nothing. */
  claim?: string;
  /** The seconds that must pass before `claim`, or more. */
  wait?: number;
}

type KnownRoute = Route & { token?: Address };

/** What lets a `refundContract` take the item. With no `approve`, an approval that was given earlier is in force. */
export interface Approval {
  approve?: Step;
  undo: Step;
  /** The allowance that was given is for more than this return spends. */
  hasSurplus?: boolean;
}

/** One way to return these lines of one contract: the transactions that it would take. */
export interface Attempt {
  candidates: readonly Candidate[];
  route: Route;
  steps: readonly Step[];
  undo?: Step;
}

/** A refund that falls with time is promised at what it will be this many seconds on. */
export const LOOK_AHEAD = 600;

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

/** Nothing, if a number is too large for its parameter. */
export function createAttempt(
  candidates: readonly Candidate[],
  route: Route,
  approval?: Approval,
): Attempt | undefined {
  const refund = encodeStep("return", route.refund, candidates);
  const claim = route.claim === undefined ? undefined : encodeStep("claim", route.claim, candidates);
  if (!refund || (route.claim && !claim)) return undefined;

  // A transfer uses up any other approval.
  const outlasts = candidates[0]!.itemResults.contract.kind === "erc1155" || approval?.hasSurplus;
  const revoke = outlasts ? approval?.undo : undefined;
  const rest = claim && route.wait ? [revoke, { ...claim, later: true }] : [claim, revoke];
  const steps = [approval?.approve, refund, ...rest].filter((step) => !!step);
  return { candidates, route, steps, undo: approval?.undo };
}

export function encodeStep(
  action: Step["action"],
  signature: string,
  candidates: readonly Candidate[],
): Step | undefined {
  const message = refundMessage(signature, candidates, candidates[0]!.account);
  return message && { action, to: message.to, data: message.data };
}

/** It takes a list of lines, or names none and so is for all that the account holds. */
export function coversMany(signature: string): boolean {
  return takesMany(signature) || !namesItem(signature);
}

export function namesItem(signature: string): boolean {
  return /[(,]uint/.test(signature);
}

/** The attempt's steps, after the trial transfer if there is one. `now` is the next block's timestamp. */
export function callsOf({ candidates, route, steps }: Attempt, now: number, startsIn = 0): TimedCall[] {
  const { account, seller, itemResults } = candidates[0]!;
  const calls = steps.map(({ to, data, later }): TimedCall => {
    return { from: account, to, data, ...(later && { at: timeAfter(now + startsIn, route.wait!) }) };
  });
  if (seller) calls.unshift({ from: seller, to: itemResults.contract.address, data: transferOf(candidates[0]!) });
  if (startsIn) calls[0]!.at ??= now + startsIn;
  return calls;
}

/** One second more than the wait, for a contract that wants it over and not just reached. */
export function timeAfter(now: number, wait: number): number {
  return wait ? now + wait + 1 : now;
}

function transferOf({ seller, account, quantity, itemResults: { contract, id } }: Candidate): Hex {
  if (contract.kind === "erc721") return encodeCall("transferFrom(address,address,uint256)", [seller, account, id]);
  if (contract.kind !== "erc1155") return encodeCall("transfer(address,uint256)", [account, quantity]);
  return encodeCall("safeTransferFrom(address,address,uint256,uint256,bytes)", [seller, account, id, quantity, "0x"]);
}

/** What a contract's last thorough dry run showed, with the currency that it paid in. With `height`, only at that block. */
export function knownRouteOf({ chain, settings }: Contract, height?: number): KnownRoute | undefined {
  const known = chain.memory.get<{ route: KnownRoute; height: number }>(`route ${settings.contract}`);
  return known && (height ?? known.height) === known.height ? known.route : undefined;
}

export function rememberRoute({ chain, settings }: Contract, route: KnownRoute, height: number): void {
  chain.memory.set(`route ${settings.contract}`, { route, height });
}
