import { quoted, RefundError } from "../../state/error.js";
import { scaleQuote } from "../../state/plan.js";
import type { RefundFacts } from "../../state/source.js";
import { parseTokenId } from "../../state/token-id.js";
import type { RefundAmount, RefundItem, RefundReason, RefundRules, RefundWindow } from "../../state/types.js";
import { NO_WINDOW, windowAt } from "../../state/window.js";
import { refusalByFacts } from "../refusals.js";
import { demoEther } from "./stock.js";
import type { DemoItem } from "./types.js";

/** An item as the demo chain's one refund contract keeps it. */
export interface DemoToken extends DemoItem {
  returned?: boolean;
  approved?: boolean;
  /** A refund that has yet to be collected, and the ticket of the return that earned it. */
  claim?: { account: string; at: number; amount: RefundAmount; request: string };
}

export function key({ chainId, contract, tokenId }: RefundItem): string {
  if (!Number.isInteger(chainId) || typeof contract !== "string" || !contract.trim()) {
    const given = `chainId ${quoted(chainId)} and contract ${quoted(contract)}`;
    throw new RefundError("invalid-item", `An item needs a whole chainId and a contract's name, not ${given}.`);
  }
  return `demo:${chainId}:${contract.trim().toLowerCase()}:${tokenId === undefined ? "" : parseTokenId(tokenId)}`;
}

export function accountKey(account: string): string {
  if (account.trim()) return account.trim().toLowerCase();
  throw new RefundError("invalid-account", 'A demo account is any name, such as "alice", but not a blank one.');
}

export function holderOf({ holder, returned, afterReturn }: DemoToken): string | undefined {
  const hasLeft = returned && afterReturn !== "kept" && afterReturn !== "voided";
  return holder && !hasLeft ? accountKey(holder) : undefined;
}

export function factsOf(token: DemoToken | undefined, account: string | null, now: number): RefundFacts {
  if (!token) return { window: null, isHolder: false };
  const { quantity, returned: used } = token;
  const isHolder = holderOf(token) === account;
  // A lot is its buyer's own, also once it has gone back.
  if (quantity && (!token.holder || accountKey(token.holder) !== account))
    return { window: null, isHolder, personal: true };
  const window = windowOf(token, now);
  const quote =
    window.status === "none" ? undefined : { ...moneyOf(token, undefined, now).quoted, ...(quantity && { quantity }) };
  const returnable = isHolder && !used ? quantity : undefined;
  const facts: RefundFacts = { window, isHolder, used, personal: !!quantity, returnable, quote, rules: rulesOf(token) };
  if (token.claim?.account !== account) return facts;
  const { at, amount } = token.claim;
  return { ...facts, claim: { ready: now >= at, at: { at, estimated: false }, amount } };
}

export function refusalOf(
  token: DemoToken | undefined,
  quantity: bigint | undefined,
  account: string,
  now: number,
): RefundReason | undefined {
  const reason = refusalByFacts(factsOf(token, account, now), quantity) ?? token!.blocked;
  return reason ?? (moneyOf(token!, quantity, now).payout.value === 0n ? "seller-cannot-pay" : undefined);
}

export function claimRefusalOf({ claim }: DemoToken, account: string, now: number): RefundReason | undefined {
  if (claim?.account !== account) return "already-used";
  return now < claim.at ? "not-open-yet" : undefined;
}

export function moneyOf(
  token: DemoToken,
  quantity: bigint | undefined,
  now: number,
): Record<"quoted" | "payout", RefundAmount> {
  const { fallsFrom, deadline = now, penalty = 0, paysPercent = 100 } = token;
  let sum = priceOf(token, quantity);
  if (fallsFrom !== undefined && now > fallsFrom) sum = shareOf(sum, Math.max(0, deadline - now), deadline - fallsFrom);
  const quoted = shareOf(sum, (100 - penalty) * 100, 10_000);
  return { quoted, payout: shareOf(quoted, paysPercent * 100, 10_000) };
}

export function tokenAfterReturn(token: DemoToken, quantity: bigint | undefined): DemoToken {
  const { quantity: held } = token;
  const approved = token.approved && token.approval === "collection";
  if (!held || quantity === undefined || quantity === held.value) return { ...token, approved, returned: true };
  const left = held.value - quantity;
  const price = priceOf(token, undefined);
  const value = price.value - priceOf(token, quantity).value;
  return { ...token, approved, quantity: { ...held, value: left }, price: { ...price, value } };
}

function priceOf({ price = demoEther(80), quantity: held }: DemoToken, quantity: bigint | undefined): RefundAmount {
  return held && quantity !== undefined ? scaleQuote(price, quantity, held.value) : price;
}

function shareOf(sum: RefundAmount, part: number, whole: number): RefundAmount {
  return scaleQuote(sum, BigInt(Math.round(part)), BigInt(Math.round(whole)));
}

function rulesOf({ fallsFrom, penalty, afterReturn, claimAfter }: DemoToken): RefundRules | undefined {
  const rules = { falls: fallsFrom !== undefined, penalty, item: afterReturn, paidLater: claimAfter !== undefined };
  return Object.values(rules).some(Boolean) ? rules : undefined;
}

function windowOf({ deadline, opens, estimated = false, returned }: DemoToken, now: number): RefundWindow {
  if (deadline === undefined || returned) return NO_WINDOW;
  const window: RefundWindow = { status: now > deadline ? "closed" : "open", deadline: { at: deadline, estimated } };
  if (opens === undefined || window.status === "closed") return window;
  return windowAt({ ...window, opens: opens === null ? null : { at: opens, estimated: false } }, now);
}
