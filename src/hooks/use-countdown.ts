import { useEffect, useMemo } from "react";
import { type CountdownText, describeCountdown } from "../copy/countdown.js";
import type { RefundItem } from "../state/types.js";
import { Ticker } from "./ticker.js";
import { type RefundView, useOrigin, useViewThrough } from "./use-view.js";

export interface UseCountdownOptions {
  /** Stops the ticks, as for a card that is off screen. */
  paused?: boolean;
}

/** The time left, or nothing where there is no date to count down to. It renders only when its label changes. */
export function useCountdown(
  item?: RefundItem,
  { paused = false }: UseCountdownOptions = {},
): CountdownText | undefined {
  const origin = useOrigin({ item });
  const ticker = useMemo(() => new Ticker(origin.watcher), [origin.watcher]);
  useEffect(() => ticker.setPaused(paused), [ticker, paused]);
  return timeLeftOf(useViewThrough(origin, ticker));
}

export function timeLeftOf({ state, wording, watcher }: RefundView): CountdownText | undefined {
  if (typeof state === "string") return undefined;
  // A server that was given no time uses its own.
  return describeCountdown(state, wording.now === undefined ? { ...wording, now: watcher.now() } : wording);
}
