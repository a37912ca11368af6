import { useEffect, useState } from "react";
import { type CountdownText, describeCountdown } from "../copy/countdown.js";
import type { RefundItem } from "../state/types.js";
import { setAlarm } from "../store/alarm.js";
import { isHidden } from "../store/page.js";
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
  return useTimeLeft(useView({ item }), paused);
}

export function useTimeLeft(view: RefundView, paused: boolean): CountdownText | undefined {
  const { state, wording, watcher, isServer, isFrozen } = view;
  const [, tick] = useState<object>();
  // Read from the clock on every render, never counted down, so a late timer cannot make it drift.
  const now = isServer ? (wording.now ?? watcher.now()) : watcher.now();
  const text = describeCountdown(state, { ...wording, now });
  const changesAt = text && !isFrozen && !paused ? now + text.changesIn : Infinity;
  useEffect(() => {
    if (changesAt === Infinity) return;
    // A hidden page gets a new result when it is shown again.
    return setAlarm(changesAt - watcher.now(), () => isHidden() || tick({}));
  });
  return text;
}
