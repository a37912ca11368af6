import { ageRefundState } from "../state/age.js";
import type { RefundDisplayState } from "../state/types.js";
import { nextTurn } from "../state/window.js";
import { onWake, schedule } from "../store/scheduler.js";
import type { RefundResult, RefundWatcher } from "../store/types.js";

const UNKNOWN = { loading: {}, unavailable: {} };
const made = new WeakMap<object, Map<number | undefined, RefundWatcher>>();

/** The controlled form's stand-in for the store: the given state, aged by a frozen time or the device's. */
export function fixedWatcher(state: RefundDisplayState, frozen: number | undefined): RefundWatcher {
  const key = typeof state === "string" ? UNKNOWN[state] : state;
  const byTime = made.get(key) ?? new Map();
  // A slider can give one state any number of times.
  if (byTime.size > 100) byTime.clear();
  if (!byTime.has(frozen)) made.set(key, byTime.set(frozen, makeWatcher(state, frozen)));
  return byTime.get(frozen);
}

function makeWatcher(state: RefundDisplayState, frozen: number | undefined): RefundWatcher {
  const resultAt = (now: number | undefined): RefundResult => {
    if (typeof state === "string") return { status: state };
    const aged = now === undefined ? state : ageRefundState(state, now);
    return { status: aged.status, state: aged, now } as RefundResult;
  };
  const now = (): number => frozen ?? Date.now();
  const onServer = resultAt(frozen);
  let result = resultAt(now());
  const turnsAt = (): number =>
    result.state && frozen === undefined ? nextTurn(result.state.window, result.now!) : Infinity;

  function getSnapshot(): RefundResult {
    if (now() >= turnsAt() || now() < result.now!) result = resultAt(now());
    return result;
  }

  return {
    key: "",
    subscribe(onChange) {
      if (frozen !== undefined || typeof state === "string") return () => {};
      let cancel: (() => void) | undefined;
      const wait = (): void => {
        cancel?.();
        cancel = schedule(turnsAt() - now(), turn);
      };
      const turn = (): void => {
        // Always a new result, which starts a countdown that rested while the page was hidden.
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
    getSnapshot,
    getServerSnapshot: () => onServer,
    now,
    isFrozen: frozen !== undefined,
    check: () => () => {},
  };
}
