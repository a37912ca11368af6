import { listenFirst, swallow } from "./dom.js";

const DOUBLE_TAP_TIME = 500;
const DOUBLE_TAP_DISTANCE = 24;

let lastTap: PointerEvent | undefined;
let watchers = 0;
let stopWatching: () => void;
let stopIgnoring: (() => void) | undefined;

/** Remembers the last tap for as long as any dialog is mounted. Returns what ends this caller's share. */
export function watchTaps(): () => void {
  if (!watchers++) stopWatching = listenFirst({ pointerup: (event) => (lastTap = isTap(event) ? event : undefined) });
  return () => void (--watchers || stopWatching());
}

function isTap(event: PointerEvent): boolean {
  return event.isTrusted && event.pointerType !== "mouse";
}

/**
 * A dialog has just opened or closed, so the second half of a double click or tap would land on something that the
 * person has not seen. This drops it. A mouse counts its clicks, but iOS does not count taps.
 */
export function ignoreSecondPress(): void {
  const first = lastTap;
  let isSecondTap = false;
  const drop = (event: MouseEvent): void => void ((isSecondTap || event.detail > 1) && swallow(event));
  stopIgnoring?.();
  const stop = (stopIgnoring = listenFirst({
    pointerdown(event) {
      isSecondTap =
        !!first &&
        isTap(event) &&
        event.timeStamp - first.timeStamp < DOUBLE_TAP_TIME &&
        Math.hypot(event.x - first.x, event.y - first.y) < DOUBLE_TAP_DISTANCE;
      drop(event);
    },
    pointerup: drop,
    mousedown: drop,
    mouseup: drop,
    click(event) {
      drop(event);
      if (!event.defaultPrevented) stop();
      isSecondTap = false;
    },
  }));
}
