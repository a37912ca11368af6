import type { RefundAmount } from "../state/types.js";
import { cached, localeOf } from "./format.js";
import type { RefundWording } from "./types.js";
import { untrusted } from "./untrusted.js";

/**
 * Writes an amount with its symbol. It cuts rather than rounds, so a refund never reads higher than it is, and a tiny one
 * never reads as 0.
 *
 * @example
 * formatAmount(amount, "de"); // "0,08 ETH"
 */
export function formatAmount(amount: RefundAmount, wording: RefundWording | string = {}): string {
  return write(amount, typeof wording === "string" ? { locale: wording } : wording, "trunc");
}

/** What the buyer pays never reads lower than it is. */
export function formatPrice(amount: RefundAmount, wording: RefundWording): string {
  return write(amount, wording, "expand");
}

/** A symbol that could be read as more of the number, such as "000 USDC", goes in brackets. */
export function formatSymbol(symbol: string): string {
  const visible = untrusted(symbol, 16).replace(/\p{DI}/gu, "");
  return /^([\p{L}\p{Sc}]\S*)?$/u.test(visible) ? visible : `(${visible})`;
}

/** Right-to-left text would put the symbol first inside a sentence, and last where the amount stands alone. */
export function withSymbol(figure: string, symbol: string, { copy }: RefundWording): string {
  const amount = `${figure} ${formatSymbol(symbol)}`.trim();
  return copy?.dir === "rtl" ? `\u2066${amount}\u2069` : amount;
}

function write(amount: RefundAmount, wording: RefundWording, roundingMode: "trunc" | "expand"): string {
  const { value, decimals, symbol } = amount;
  const locale = localeOf(wording);
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(locale, {
      maximumFractionDigits: 6,
      maximumSignificantDigits: 4,
      roundingPriority: "morePrecision",
      roundingMode,
    });
  const figure = cached(locale, roundingMode, make).format(`${value}E-${decimals}` as `${number}`);
  return withSymbol(figure, symbol, wording);
}
