import type { RefundItem, RefundLine, RefundPlan, RefundReason } from "./types.js";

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
