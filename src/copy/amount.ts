import type { RefundAmount } from "../state/types.js";
import { cached, localeOf } from "./format.js";
import type { RefundWording } from "./types.js";
import { untrusted } from "./untrusted.js";

/** "0.08 ETH". Cuts rather than rounds, so a refund never reads higher than it is, and keeps a tiny one from 0. */
export function formatAmount({ value, decimals, symbol }: RefundAmount, wording: RefundWording | string = {}): string {
  const locale = typeof wording === "string" ? wording : localeOf(wording);
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(locale, {
      maximumFractionDigits: 6,
      maximumSignificantDigits: 4,
      roundingPriority: "morePrecision",
      roundingMode: "trunc",
    });
  const figure = cached(locale, "amount", make).format(`${value}E-${decimals}` as `${number}`);
  return `${figure} ${untrusted(symbol, 16)}`.trim();
}
