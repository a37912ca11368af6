import { useEffect } from "react";
import { focusedElement, isWithin, listenFirst, swallow, targetOf } from "./dom.js";
import { holdFocus } from "./hold-focus.js";
import { isInOtherPopup, otherLayersOf } from "./layers.js";
import { ignoreSecondPress } from "./second-press.js";
import { useEscape } from "./use-escape.js";
import { useLatest } from "./use-latest.js";

interface ModalOptions {
  content: HTMLElement;
  /** The content with its overlay. */
  popup: HTMLElement;
  /** Focus goes back to the first of these that is still there. */
  openers: HTMLElement[];
  onClose: () => void;
  onEscapeKeyDown?: (event: KeyboardEvent) => void;
  onFocusLost: () => void;
}

/**
 * Makes a dialog modal. It sets nothing on the page's own elements, neither `inert` nor `pointer-events`, so it cannot
 * fall out with a host's modal that does, and a wallet's modal that opens above it works.
 */
export function useModal(options: ModalOptions): void {
  const { content, popup, onClose, onEscapeKeyDown } = options;
  const latest = useLatest(options);

  useEscape(
    (event) => {
      onEscapeKeyDown?.(event);
      if (!event.defaultPrevented) onClose();
    },
    (event) =>
      !isInOtherPopup(targetOf(event), popup) && !targetOf(event)?.matches("[role=combobox][aria-expanded=true]"),
  );
  useEffect(lockScroll, []);
  useEffect(() => {
    ignoreSecondPress();
    return ignoreSecondPress;
  }, []);
  useEffect(
    () => holdFocus(content, popup, latest.current.openers, () => latest.current.onFocusLost()),
    [content, popup, latest],
  );
  useEffect(() => closeOnClickOutside(content, popup, () => latest.current.onClose()), [content, popup, latest]);
}

/** An overlay closes the dialog by its own click. This is for where none covers the page. */
function closeOnClickOutside(content: Element, popup: Element, onClose: () => void): () => void {
  // The press that opened the dialog may end after it has opened, and one that closes a select in it is for that alone.
  let isForUs = false;
  return listenFirst({
    pointerdown: () => (isForUs = !isInOtherPopup(focusedElement(), popup)),
    click(event) {
      const target = targetOf(event);
      if (!event.detail || isWithin(content, target) || otherLayersOf(target, popup).length) return;
      if (isWithin(popup, target)) return void (isForUs || !event.isTrusted || swallow(event));
      // A drag out of the dialog clicks on what is around it.
      if (!isForUs || isWithin(target, popup)) return;
      swallow(event);
      onClose();
    },
  });
}

/** By a sheet of its own, which a strict CSP allows, and which leaves a host's own lock as it was. */
function lockScroll(): (() => void) | undefined {
  if (!document.adoptedStyleSheets) return;
  const { documentElement } = document;
  const scroller = getComputedStyle(documentElement).overflow === "visible" ? "body" : "html";
  const gutter = innerWidth > documentElement.clientWidth ? "html{scrollbar-gutter:stable}" : "";
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(`${scroller}{overflow:hidden!important}${gutter}`);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
  return () => void (document.adoptedStyleSheets = document.adoptedStyleSheets.filter((each) => each !== sheet));
}
