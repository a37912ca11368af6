import type { RefundDisplayState, RefundReason, RefundState, RefundWindow } from "./types.js";

/** A state, or a result of `load` or a hook that may hold one. */
export type RefundStateLike = RefundDisplayState | { state?: RefundState } | undefined;

export function knownState(like: RefundStateLike): RefundState | undefined {
  if (!like || typeof like === "string") return undefined;
  return "window" in like ? like : like.state;
}

/** Why the last dry run refused the holder's return. */
export function blockerOf(state: RefundState): RefundReason | undefined {
  if (state.status === "rejected") return state.blocked;
  return state.status === "open" && state.eligibility === "blocked" ? (state.reason ?? "unknown") : undefined;
}

/** The window reads open, but the dry run shows that it is not for this holder, as after a resale that ended the right. */
export function isRefusedForGood(state: RefundState): boolean {
  const { window } = state;
  const reason = blockerOf(state);
  // Where a contract gives no date, the dry run is all that there is to go by.
  const isSoleWitness = !window.deadline && (reason === "unknown" || reason === "not-owner");
  return isSoleWitness || reason === "not-eligible" || reason === "already-used" || reason === "expired";
}

/** When returns start, if they have not: `null` on a condition, which a dry run too can bring to light. */
export function opensOf(state: RefundState): RefundWindow["opens"] {
  const isToldToWait = blockerOf(state) === "not-open-yet";
  return state.window.opens ?? (isToldToWait ? null : state.window.opens);
}

function openWindow(like: RefundStateLike): RefundWindow | undefined {
  const state = knownState(like);
  if (state?.window.status !== "open" || state.status === "pending" || state.restUnknown) return undefined;
  return isRefusedForGood(state) || opensOf(state) !== undefined ? undefined : state.window;
}

/** Known to be inside its return window. False while unknown, so never read false as "final sale". */
export function isRefundable(like: RefundStateLike): boolean {
  return openWindow(like) !== undefined;
}

/** Soonest deadline first, then open windows with no date, then the other known states, then the unknown. */
export function compareByDeadline(a: RefundStateLike, b: RefundStateLike): number {
  return rank(a) - rank(b);
}

function rank(like: RefundStateLike): number {
  const window = openWindow(like);
  if (window) return window.deadline?.at ?? 1e16;
  return knownState(like) ? 2e16 : 3e16;
}
