import type { RefundReason } from "../../state/types.js";

// The first row that fits wins.
const MEANINGS: [RefundReason, RegExp][] = [
  ["expired", /expired/i],
  ["already-used", /already.?(refunded|returned|used)/i],
  ["not-eligible", /not.?(refundable|eligible)|no.?auth/i],
  ["not-owner", /not.?(the )?owner/i],
  ["too-many", /RefundExceeds/i],
  ["locked", /paused|\blocked|frozen/i],
  ["seller-cannot-pay", /(transfer|payment).?failed/i],
];

export function reasonOf(fault: string | null | undefined): RefundReason {
  return MEANINGS.find(([, pattern]) => pattern.test(fault ?? ""))?.[0] ?? "unknown";
}

/** In neo-go's words, or the C# node's. */
export function isOutOfGas(fault: string): boolean {
  return /gas limit|insufficient.*gas/i.test(fault);
}
