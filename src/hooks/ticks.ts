import { type CountdownText, describeCountdown, nextTick } from "../copy/countdown.js";
import { isHidden, schedule } from "../store/scheduler.js";
import type { RefundWatcher } from "../store/types.js";
import type { RefundView } from "./use-view.js";

/** Read from the clock, never counted down, so that a late timer cannot make a countdown drift. */
export function timeLeftOf({ state, result, wording, watcher }: RefundView): CountdownText | undefined {
  if (typeof state === "string") return undefined;
  // Hydration must repeat the server's time, if it was given one.
  const now = (result === watcher.getServerSnapshot() ? result.now : undefined) ?? watcher.now();
  return describeCountdown(state, { ...wording, now });
}

/** Calls `tick` whenever the countdown would read differently, at once if it is behind. Returns the way to stop. */
export function keepTicking(watcher: RefundWatcher, tick: () => void): () => void {
  let cancel: (() => void) | undefined;
  const wait = (): void => {
    cancel?.();
    const { state } = watcher.getSnapshot();
    // A page that is shown again gets a new result from the watcher.
    if (!state || watcher.isFrozen || isHidden()) return;
    const now = watcher.now();
    const due = nextTick(state, now);
    if (due < Infinity) cancel = schedule(due - now, ring);
  };
  const ring = (): void => {
    tick();
    wait();
  };
  const unsubscribe = watcher.subscribe(wait);
  const { state, now = 0 } = watcher.getSnapshot();
  if (state && nextTick(state, now) <= watcher.now()) tick();
  wait();
  return () => {
    unsubscribe();
    cancel?.();
  };
}

/** The reducer of a component that renders again on each tick. */
export function countTicks(count: number): number {
  return count + 1;
}
