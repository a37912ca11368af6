import { useEffect } from "react";
import { flushSync } from "react-dom";
import { focusedElement, isWithin, listenFirst, swallow, targetOf } from "./dom.js";
import { moveFocus } from "./focus.js";
import { tabStopsIn } from "./tab-stops.js";
import { useEscape } from "./use-escape.js";
import { useLatest } from "./use-latest.js";

// Time enough to cross from the trigger to the popup.
const LEAVE_DELAY = 150;

/** Closes a tooltip once the pointer or focus has moved on, or its trigger has gone from sight. */
export function useTooltipClosing(trigger: HTMLElement, content: HTMLElement | null, onClose: () => void): void {
  const close = useLatest(() => {
    if (isWithin(content, focusedElement())) moveFocus(trigger, { preventScroll: true });
    onClose();
  });
  useEscape(() => close.current());

  useEffect(() => {
    if (!content) return;
    const isOurs = (element: Element | null): boolean => isWithin(trigger, element) || isWithin(content, element);
    const closeIfOutside = (event: Event): void => void (isOurs(targetOf(event)) || close.current());
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stop = listenFirst({
      pointerdown: closeIfOutside,
      // A host's dialog may focus itself again a moment after it opens.
      focusin: (event) => isWithin(targetOf(event), trigger) || closeIfOutside(event),
      focusout: (event) =>
        !event.relatedTarget && !content.matches(":hover") && isOurs(targetOf(event)) && close.current(),
      pointerover: (event) => isOurs(targetOf(event)) && clearTimeout(timer),
      pointerout(event) {
        if (event.pointerType === "touch" || !isOurs(targetOf(event))) return;
        clearTimeout(timer);
        timer = setTimeout(() => close.current(), LEAVE_DELAY);
      },
      keydown: (event) => event.key === "Tab" && tabThrough(event, trigger, content, close.current),
    });
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [trigger, content, close]);

  useEffect(() => {
    if (typeof IntersectionObserver === "undefined") return;
    let wasInSight = false;
    const observer = new IntersectionObserver((entries) => {
      const isInSight = entries.at(-1)!.isIntersecting;
      if (wasInSight && !isInSight) close.current();
      wasInSight = isInSight;
    });
    observer.observe(trigger);
    return () => observer.disconnect();
  }, [trigger, close]);
}

/** Puts the popup's links after its trigger in the tab order, wherever in the page the popup is. */
function tabThrough(event: KeyboardEvent, trigger: HTMLElement, content: HTMLElement, close: () => void): void {
  const stops = [trigger, ...tabStopsIn(content)];
  const place = stops.indexOf(targetOf(event) as HTMLElement);
  const next = place >= 0 && stops[place + (event.shiftKey ? -1 : 1)];
  if (next) {
    moveFocus(next);
    // A host may take focus straight back, and Tab must then go on as usual.
    if (focusedElement() === next) swallow(event);
  } else if (place > 0) {
    // The browser goes on from the trigger, and must not find the same links after it.
    flushSync(close);
    if (content.isConnected) moveFocus(stops[place]!);
  }
}
