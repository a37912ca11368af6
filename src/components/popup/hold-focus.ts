import { focusedElement, isWithin, listenFirst, swallow, targetOf } from "./dom.js";
import { moveFocus } from "./focus.js";
import { tabStopsIn } from "./tab-stops.js";
import { isInOtherPopup } from "./layers.js";

/** Keeps focus in a dialog, unless another popup above it takes it. Returns what gives it back. */
export function holdFocus(content: HTMLElement, popup: Element, given: HTMLElement[], onLost: () => void): () => void {
  const openers = [...given, focusedElement()];
  // From the top: the first control may lie past a warning, or raise a phone's keyboard.
  const focusContent = (): void => content.focus({ preventScroll: true });
  const isOnPage = (element: Element | null): boolean => !isWithin(popup, element) && !isInOtherPopup(element, popup);

  const stop = listenFirst({
    focusin(event) {
      const target = targetOf(event) as HTMLElement;
      if (!isOnPage(target)) return;
      // A menu that closes late hands focus to its button, which is then the place to come back to.
      if (!isWithin(target, popup)) openers.push(target);
      focusContent();
    },
    // Given a container outside a host's modal, that modal would take focus straight back.
    focusout(event) {
      const isToUs = isWithin(popup, event.relatedTarget as Element | null);
      if (isToUs && given.some((each) => each === targetOf(event) && isInOtherPopup(each, popup))) swallow(event);
    },
    keydown(event) {
      if (event.key !== "Tab") return;
      const focused = focusedElement();
      const stops = tabStopsIn(content);
      const [edge, next] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
      if (focused !== content && !isOnPage(focused) && stopOf(focused) !== stopOf(edge)) return;
      swallow(event);
      (next ?? content).focus();
    },
  });
  // A control that is removed or disabled while it has focus would drop it to the body.
  const observer = new MutationObserver(() => {
    const focused = focusedElement();
    if (!focused || focused.matches(":disabled")) focusContent();
  });
  observer.observe(popup, { subtree: true, childList: true, attributeFilter: ["disabled", "inert", "popover"] });
  if (!isWithin(content, focusedElement())) focusContent();

  const home = popup.parentNode;
  // A wallet's modal may have taken focus already. A host's modal takes it only for want of anything better.
  const isFree = (): boolean => focusedElement()?.contains(home) ?? true;
  return () => {
    stop();
    observer.disconnect();
    queueMicrotask(() => {
      // Strict mode runs this while the dialog stays.
      if (content.isConnected) return;
      for (const each of openers) if (each && isFree()) moveFocus(each);
      if (isFree()) onLost();
    });
  };
}

/** Tab stops once in a group of radio buttons. */
function stopOf(element: Element | null | undefined): unknown {
  return (element?.matches("[type=radio]") && element.getAttribute("name")) || element;
}
