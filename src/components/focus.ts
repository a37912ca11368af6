import { type ForwardedRef, type RefCallback, useCallback, useRef } from "react";
import { assignRef } from "./use-visible.js";

const LANDINGS = ["strip", "button", "badge"].map((name) => `[data-refund=${name}]`);

/** If focus has fallen to the body, puts it on the nearest part that tells how things stand. */
export function rescueFocus(from: HTMLElement | null): void {
  if (document.activeElement !== document.body) return;
  for (let scope = from; scope?.isConnected; scope = scope.parentElement) {
    const landing = LANDINGS.map((selector) => scope.querySelector<HTMLElement>(selector)).find(Boolean);
    if (!landing) continue;
    if (landing.tabIndex < 0) landing.tabIndex = -1;
    return landing.focus();
  }
}

/** For an element that may leave the page while it has focus. */
export function useFocusRescue<T extends HTMLElement>(forwarded: ForwardedRef<T>): RefCallback<T> {
  const current = useRef<T | null>(null);
  return useCallback(
    (node: T | null) => {
      const leaving = current.current;
      // React lets go of a ref before it removes the element, so focus is still where it was.
      if (!node && leaving?.contains(document.activeElement)) {
        const { parentElement } = leaving;
        queueMicrotask(() => rescueFocus(parentElement));
      }
      current.current = node;
      assignRef(forwarded, node);
    },
    [forwarded],
  );
}
