import { commonOf, eligibilityOf } from "./from-facts.js";
import type { RefundState } from "./types.js";
import { windowAt } from "./window.js";

/** A ready-made state as it stands at `now`, so that not even a fixture offers a return outside its window. */
export function ageRefundState(state: RefundState, now: number): RefundState {
  const window = windowAt(state.window, now);
  const isOutside = window.status !== "open" || window.opens !== undefined || now > (window.deadline?.at ?? Infinity);
  if (state.status === "rejected" && isOutside) return { ...state, window, canRetry: false };
  if (state.status === "open" && window.status === "closed") return { ...commonOf(state), window, status: "expired" };
  if (state.status === "open" && state.eligibility === "eligible" && isOutside) {
    return { ...state, window, ...eligibilityOf({ now, connected: true, facts: { window, isHolder: true } }, window) };
  }
  return window === state.window ? state : { ...state, window };
}
