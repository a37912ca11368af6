import type { RefundState } from "./types.js";
import { windowFromTerms } from "./window.js";

/** A buyer's state where the right to return does not survive the resale. */
export function endedByResale(): RefundState {
  const window = windowFromTerms("final-sale");
  return {
    window,
    isHolder: false,
    status: "non-refundable",
    reason: "not-eligible",
    resale: "ends",
    check: "checked",
  };
}
