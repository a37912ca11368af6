import type { RefundDisplayState, RefundState, RefundWindow } from "./types.js";

/** A state, or a result of `load` or a hook that may hold one. */
export type RefundStateLike = RefundDisplayState | { state?: RefundState } | undefined;

export function knownState(like: RefundStateLike): RefundState | undefined {
  if (!like || typeof like === "string") return undefined;
  return "window" in like ? like : like.state;
}

/** The window is open, but the dry run shows that it is not for this holder, as after a resale that ended the right. */
export function isRefusedForGood(state: RefundState): boolean {
  const reason = state.status === "open" && state.eligibility === "blocked" && state.reason;
  return reason === "not-eligible" || reason === "already-used" || reason === "expired";
}

function openWindow(like: RefundStateLike): RefundWindow | undefined {
  const state = knownState(like);
  const window = !state || state.status === "pending" || isRefusedForGood(state) ? undefined : state.window;
  return window?.status === "open" && window.opens === undefined ? window : undefined;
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
