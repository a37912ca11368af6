import type {
  RefundAmount,
  RefundCall,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundWarning,
} from "./types.js";

/** Every line of a plan: in the order asked, or for one that the store did not make, those that pass first. */
export function linesOfPlan({ lines, calls, refused }: RefundPlan): RefundLine[] {
  return lines ?? [...calls.flatMap((call) => call.lines), ...refused.map(({ line }) => line)];
}

/** The reason for which every line was refused, if there is one: one item's would be untrue of the rest of its batch. */
export function sharedReasonOf({ calls, refused }: RefundPlan): RefundReason | undefined {
  const reason = refused[0]?.reason;
  return !calls.length && refused.every((each) => each.reason === reason) ? reason : undefined;
}

/** One line for each item, however often and in whatever spelling it is named. Quantities add up, and "all" covers any. */
export function mergeLines(lines: readonly RefundLine[], keyOf: (item: RefundItem) => unknown): RefundLine[] {
  const merged = new Map<unknown, RefundLine>();
  for (const line of lines) {
    const key = keyOf(line.item);
    const twin = merged.get(key);
    merged.set(key, twin ? { item: twin.item, quantity: sumOf(twin.quantity, line.quantity) } : line);
  }
  return [...merged.values()];
}

export function isValidQuantity(quantity: unknown): boolean {
  return quantity === undefined || (typeof quantity === "bigint" && quantity > 0n);
}

/** A bad quantity is kept, to be refused by name, and not lost in a sum. */
function sumOf(first?: bigint, second?: bigint): bigint | undefined {
  if (!isValidQuantity(first)) return first;
  return isValidQuantity(second) ? first && second && first + second : second;
}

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
