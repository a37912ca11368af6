import { useEffect, useReducer } from "react";
import { nextTick } from "../copy/countdown.js";
import { schedule } from "../store/scheduler.js";
import { isHidden } from "../store/page.js";
import type { RefundView } from "./use-view.js";

/** Read from the clock, never counted down, so that a late timer cannot make a countdown drift. */
export function atPresent(view: RefundView): RefundView {
  const { result, watcher } = view;
  if (!result.state || result === watcher.getServerSnapshot()) return view;
  return { ...view, wording: { ...view.wording, now: watcher.now() } };
}

/** Rings when the view's countdown would read differently. Returns the way to cancel, if it ever would. */
export function atNextTick(
  { state, wording: { now }, watcher }: RefundView,
  ring: () => void,
): (() => void) | undefined {
  // A page that is shown again gets a new result from the watcher.
  if (now === undefined || watcher.isFrozen || isHidden()) return undefined;
  const due = nextTick(state, now);
  return due < Infinity ? schedule(due - now, ring) : undefined;
}

/** Rings together with all that wait for the same minute. */
export function atNextMinute(ring: () => void): () => void {
  return schedule(60_000 - (performance.now() % 60_000), ring);
}

/** Renders again at the view's next tick. */
export function useTicks(view: RefundView, isPaused: boolean): void {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => (isPaused ? undefined : atNextTick(view, tick)));
}
