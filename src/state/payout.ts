import type { RefundAmount, RefundCall, RefundWarning } from "./types.js";

/** The share of a quote that `quantity` out of `whole` earns, rounded down. */
export function scaleQuote(quote: RefundAmount, quantity: bigint, whole: bigint): RefundAmount {
  return { ...quote, value: whole === 0n ? 0n : (quote.value * quantity) / whole };
}

/** The warnings that follow from a call's figures, whatever the chain. */
export function payoutWarnings({ payout, quoted, fee }: Omit<RefundCall, "lines" | "payload">): RefundWarning[] {
  if (!payout) return ["unmeasured"];
  const warnings: RefundWarning[] = [];
  if (quoted?.currency === payout.currency && payout.value < quoted.value) warnings.push("pays-less");
  if (fee?.currency === payout.currency && fee.value > payout.value) warnings.push("fee-exceeds-refund");
  return warnings;
}

/**
 * One sum for each currency, in the order first met. Currencies are told apart by `currency`, never by symbol.
 *
 * @example
 * const plan = await refunds.preview(items.map((item) => ({ item })));
 * const totals = totalByCurrency(plan.calls.map(({ payout }) => payout));
 */
export function totalByCurrency(amounts: readonly (RefundAmount | null | undefined)[]): RefundAmount[] {
  const totals = new Map<string, RefundAmount>();
  for (const amount of amounts) {
    if (!amount) continue;
    totals.set(amount.currency, { ...amount, value: amount.value + (totals.get(amount.currency)?.value ?? 0n) });
  }
  return [...totals.values()];
}
