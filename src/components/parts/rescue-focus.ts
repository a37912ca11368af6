import { type ForwardedRef, type RefCallback, useMemo } from "react";
import { assignRef } from "../../hooks/react-utils.js";
import { ancestorsOf, focusedElement, isWithin, moveFocus } from "../popup/dom.js";

const LANDINGS = ["strip", "button", "badge"].map((name) => `[data-refund=${name}]`);
// Beyond one of these, a part is about some other item.
const ONE_ITEM = "li, tr, article, [role=listitem], [role=row], [data-refund=panel]";

/**
 * If focus has fallen to the body, puts it on the nearest part that tells how things stand, or else on what is left of
 * the place where it was. `around` are the elements around that place, innermost first.
 */
export function rescueFocus(around: Element[]): void {
  if (focusedElement()) return;
  const standing = around.filter((scope) => scope.isConnected && !scope.matches("body, html"));
  const row = standing.findIndex((scope) => scope.matches(ONE_ITEM));
  const scopes = row < 0 ? standing : standing.slice(0, row + 1);
  const found = scopes.flatMap((scope) => {
    if (scope.matches(LANDINGS.join())) return scope;
    const matches = LANDINGS.map((selector) => scope.querySelectorAll(selector));
    // Two of a kind are about different items, and neither need be ours.
    return matches.some(({ length }) => length > 1) ? [] : (matches.find(({ length }) => length)?.[0] ?? []);
  });
  const landing = (found[0] ?? scopes[0]) as HTMLElement | undefined;
  if (!landing) return;
  if (landing.tabIndex < 0) landing.tabIndex = -1;
  moveFocus(landing);
}

/** For an element that may leave the page while it has focus. */
export function useFocusRescue<T extends HTMLElement>(forwarded: ForwardedRef<T>): RefCallback<T> {
  return useMemo(() => {
    let current: T | null = null;
    return (node) => {
      // React lets go of a ref before it removes the element, so focus is still where it was.
      if (!node && current && isWithin(current, focusedElement())) {
        const around = ancestorsOf(current);
        queueMicrotask(() => rescueFocus(around));
      }
      assignRef(forwarded, (current = node));
    };
  }, [forwarded]);
}
