import { scaleQuote } from "../../state/payout.js";
import type { RefundFacts } from "../../state/source.js";
import type { RefundAmount, RefundReason, RefundWindow } from "../../state/types.js";
import { windowAt } from "../../state/window.js";
import { demoEther } from "./stock.js";
import type { DemoItem } from "./types.js";

/** The demo chain's one refund contract. */
export interface DemoToken extends DemoItem {
  returned?: boolean;
}

export function factsOf(token: DemoToken | undefined, account: string | null, now: number): RefundFacts {
  if (!token) return { window: null, isHolder: false };
  const isHolder = !token.returned && token.holder?.trim().toLowerCase() === account;
  if (token.quantity && !isHolder && !token.returned) return { window: null, isHolder, personal: true };
  const window = windowOf(token, now);
  const quote = window.status === "none" ? undefined : token.price;
  const returnable = isHolder ? token.quantity : undefined;
  return { window, isHolder, used: token.returned, personal: !!token.quantity, returnable, quote };
}

export function refusalOf(
  token: DemoToken | undefined,
  quantity: bigint | undefined,
  account: string,
  now: number,
): RefundReason | undefined {
  const { window, isHolder, used } = factsOf(token, account, now);
  if (used) return "already-used";
  if (!token || !isHolder || !window) return "not-owner";
  if (window.status !== "open") return window.status === "closed" ? "expired" : "not-eligible";
  if (window.opens !== undefined) return "not-open-yet";
  if (quantity !== undefined && quantity > (token.quantity?.value ?? 1n)) return "too-many";
  return token.blocked ?? (moneyOf(token, quantity).payout.value === 0n ? "seller-cannot-pay" : undefined);
}

export function moneyOf(token: DemoToken, quantity: bigint | undefined): Record<"quoted" | "payout", RefundAmount> {
  const whole = token.quantity?.value ?? 1n;
  const quoted = scaleQuote(token.price ?? demoEther(0), quantity ?? whole, whole);
  return { quoted, payout: scaleQuote(quoted, BigInt(token.paysPercent ?? 100), 100n) };
}

export function afterReturn(token: DemoToken, quantity: bigint | undefined): DemoToken {
  const { quantity: held, price } = token;
  if (!held || !price || quantity === undefined || quantity === held.value) return { ...token, returned: true };
  const left = price.value - moneyOf(token, quantity).quoted.value;
  return { ...token, quantity: { ...held, value: held.value - quantity }, price: { ...price, value: left } };
}

function windowOf({ deadline, opens, estimated = false, returned }: DemoToken, now: number): RefundWindow {
  if (deadline === undefined || returned) return { status: "none", deadline: null };
  const window: RefundWindow = { status: now > deadline ? "closed" : "open", deadline: { at: deadline, estimated } };
  if (opens === undefined || window.status === "closed") return window;
  return windowAt({ ...window, opens: opens === null ? null : { at: opens, estimated: false } }, now);
}
