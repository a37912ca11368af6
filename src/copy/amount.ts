import type { RefundAmount } from "../state/types.js";
import { cached, localeOf } from "./format.js";
import type { RefundWording } from "./types.js";
import { untrusted } from "./untrusted.js";

/** "0.08 ETH". Cuts rather than rounds, so a refund never reads higher than it is, and keeps a tiny one from 0. */
export function formatAmount(amount: RefundAmount, wording: RefundWording | string = {}): string {
  return write(amount, typeof wording === "string" ? wording : localeOf(wording), "trunc");
}

/** What the buyer pays never reads lower than it is. */
export function formatPrice(amount: RefundAmount, wording: RefundWording): string {
  return write(amount, localeOf(wording), "expand");
}

function write({ value, decimals, symbol }: RefundAmount, locale: string, roundingMode: "trunc" | "expand"): string {
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(locale, {
      maximumFractionDigits: 6,
      maximumSignificantDigits: 4,
      roundingPriority: "morePrecision",
      roundingMode,
    });
  const figure = cached(locale, roundingMode, make).format(`${value}E-${decimals}` as `${number}`);
  return `${figure} ${untrusted(symbol, 16)}`.trim();
}
