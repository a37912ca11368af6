import { ageRefundState } from "../state/derive.js";
import type { RefundDisplayState } from "../state/types.js";
import { nextTurn } from "../state/window.js";
import { setAlarm } from "../store/alarm.js";
import { onWake } from "../store/page.js";
import type { RefundResult, RefundWatcher } from "../store/types.js";

/** The controlled form's stand-in for the store: the given state, aged by a frozen time or the device's. */
export function fixedWatcher(state: RefundDisplayState, frozen: number | undefined): RefundWatcher {
  const resultAt = (now: number | undefined): RefundResult => {
    if (typeof state === "string") return { status: state };
    const aged = now === undefined ? state : ageRefundState(state, now);
    return { status: aged.status, state: aged, now };
  };
  const now = (): number => frozen ?? Date.now();
  const onServer = resultAt(frozen);
  let result = resultAt(now());

  return {
    subscribe(onChange) {
      if (frozen !== undefined || typeof state === "string") return () => {};
      let cancel: (() => void) | undefined;
      const wait = (): void => {
        cancel?.();
        cancel = setAlarm(nextTurn(state.window, result.now!) - now(), turn);
      };
      const turn = (): void => {
        result = resultAt(now());
        wait();
        onChange();
      };
      const stopWaking = onWake(turn);
      wait();
      return () => {
        cancel?.();
        stopWaking();
      };
    },
    getSnapshot: () => result,
    getServerSnapshot: () => onServer,
    now,
    check: () => () => {},
  };
}
