import { type CountdownText, describeCountdown } from "../copy/countdown.js";
import type { RefundItem } from "../state/types.js";
import { atPresent, useTicks } from "./ticks.js";
import { type RefundView, useView } from "./use-view.js";

export interface UseCountdownOptions {
  /** Stops the ticks, as for a card that is off screen. */
  paused?: boolean;
}

/** The time left, or nothing where there is no date to count down to. It renders only when its label changes. */
export function useCountdown(
  item?: RefundItem,
  { paused = false }: UseCountdownOptions = {},
): CountdownText | undefined {
  const view = atPresent(useView({ item }));
  useTicks(view, paused);
  return timeLeftOf(view);
}

export function timeLeftOf({ state, wording, watcher }: RefundView): CountdownText | undefined {
  if (typeof state === "string") return undefined;
  // A server that was given no time uses its own.
  return describeCountdown(state, wording.now === undefined ? { ...wording, now: watcher.now() } : wording);
}
