import { useEffect, useMemo } from "react";
import { type CountdownText, describeCountdown } from "../copy/countdown.js";
import type { RefundItem } from "../state/types.js";
import type { RefundSubject } from "./context.js";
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
  const { text, ticker } = useTimeLeft({ item });
  useEffect(() => ticker.setPaused(paused), [ticker, paused]);
  return text;
}

export function useTimeLeft(subject: RefundSubject): { view: RefundView; text?: CountdownText; ticker: Ticker } {
  const origin = useOrigin(subject);
  const { watcher } = origin;
  const ticker = useMemo(() => new Ticker(watcher), [watcher]);
  const view = useViewThrough(origin, ticker);
  const { state, wording } = view;
  // A server that was given no time uses its own.
  const needsTime = wording.now === undefined && typeof state === "object";
  return { view, ticker, text: describeCountdown(state, needsTime ? { ...wording, now: watcher.now() } : wording) };
}
