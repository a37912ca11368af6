import { useEffect, useReducer } from "react";
import { type CountdownText, describeCountdown, nextTick } from "../copy/countdown.js";
import type { RefundItem, RefundSale } from "../state/types.js";
import { isHidden, schedule } from "../store/scheduler.js";
import type { RefundWatcher } from "../store/types.js";
import { type RefundView, useView } from "./use-view.js";

export interface UseCountdownOptions {
  /** Stops the ticks, as for a card that is off screen. Default: false. */
  paused?: boolean;
  /** Counts down the window that a buyer would get. Default: the account's own. */
  sale?: RefundSale;
}

/**
 * The time left, or nothing where there is no date to count down to. It renders again when its label changes.
 *
 * @example
 * const timeLeft = useCountdown(item)?.label;
 */
export function useCountdown(item?: RefundItem, { paused, sale }: UseCountdownOptions = {}): CountdownText | undefined {
  const view = useView({ item, sale });
  const { watcher } = view;
  const [, tick] = useReducer(countTicks, 0);
  useEffect(() => (paused ? undefined : keepTicking(watcher, tick)), [watcher, paused]);
  return timeLeftOf(view);
}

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
    if (due < Infinity) cancel = schedule(due - now, tickAndWait);
  };
  const tickAndWait = (): void => {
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
