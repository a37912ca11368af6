import { useEffect } from "react";
import { useLatest } from "../../hooks/react-utils.js";
import { ancestorsOf, isComposing, isWithin, listenFirst, swallow } from "./dom.js";

// A layer is whatever floats over the page: a dialog, drawer, menu or popover, ours or any library's.
export const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
const NAMED_LAYERS = `${DIALOGS}, [role=menu], [role=listbox], [popover]`;
const CONTROLS = "a, button, label, summary, [role^=menuitem], [role=option]";
const BLOCKS = "div, section, article, aside, main, nav, header, footer, form, dialog, li, td";

function isLayer(element: Element): boolean {
  if (element.matches(NAMED_LAYERS)) return true;
  const { position, zIndex } = getComputedStyle(element);
  return position === "fixed" || (position === "absolute" && (element.hasAttribute("tabindex") || +zIndex > 0));
}

/**
 * Where a popup for `anchor` goes. In the plain page that is the body. A layer traps focus and closes on a press
 * outside, and a shadow root holds the styles, so in those the popup stays close to its anchor: it leaves only the
 * links and buttons around it, and what matches `alsoLeave`.
 */
export function findContainer(anchor: Element, alsoLeave?: string): Element | DocumentFragment {
  const root = anchor.getRootNode();
  const layer = ancestorsOf(anchor).slice(1).find(isLayer);
  if (!layer && !(root instanceof ShadowRoot)) return anchor.ownerDocument.body;
  let container: Element | undefined;
  for (let at = anchor.parentElement; at; at = at.parentElement) {
    if (at === layer) return container ?? at;
    if (at.matches(CONTROLS) || (alsoLeave && at.matches(alsoLeave))) container = undefined;
    else if (at.matches(BLOCKS)) container ??= at;
  }
  return container ?? (root instanceof ShadowRoot ? root : anchor.parentElement!);
}

/** The layers that an element is in and a popup is not. */
export function otherLayersOf(element: Element | null, popup: Element): Element[] {
  return ancestorsOf(element).filter((each) => !isWithin(each, popup) && !isWithin(popup, each) && isLayer(each));
}

/** Whether an element is in another modal or menu, such as a wallet's, and not merely in a fixed header or sidebar. */
export function isInOtherPopup(element: Element | null, popup: Element): boolean {
  return otherLayersOf(element, popup).some((layer) => {
    const { left, right, top, bottom } = layer.getBoundingClientRect();
    const [x, y] = [innerWidth / 2, innerHeight / 2];
    return layer.matches(NAMED_LAYERS) || (left < x && x < right && top < y && y < bottom);
  });
}

const openPopups: object[] = [];

/** Gives Escape to the popup that opened last, if it `wants` it, and to nothing else on the page. */
export function useEscape(onEscape: (event: KeyboardEvent) => void, wants?: (event: KeyboardEvent) => boolean): void {
  const latest = useLatest({ onEscape, wants });
  useEffect(() => {
    openPopups.push(latest);
    const stop = listenFirst({
      keydown(event) {
        if (event.key !== "Escape" || openPopups.at(-1) !== latest || latest.current.wants?.(event) === false) return;
        if (isComposing(event)) return event.stopImmediatePropagation();
        latest.current.onEscape(event);
        swallow(event);
      },
    });
    return () => {
      openPopups.splice(openPopups.indexOf(latest), 1);
      stop();
    };
  }, [latest]);
}
