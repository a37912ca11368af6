import { useEffect, useReducer } from "react";
import type { CountdownText } from "../copy/countdown.js";
import type { RefundItem, RefundSale } from "../state/types.js";
import { countTicks, keepTicking, timeLeftOf } from "./ticks.js";
import { useView } from "./use-view.js";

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
