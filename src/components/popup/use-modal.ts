import { useEffect } from "react";
import { focusedElement, isWithin, listenFirst, swallow, targetOf } from "./dom.js";
import { moveFocus, tabStopsIn } from "./focus.js";
import { isInOtherPopup, otherLayersOf } from "./layers.js";
import { ignoreSecondPress } from "./second-press.js";
import { useEscape } from "./use-escape.js";
import { useLatest } from "./use-latest.js";

interface ModalOptions {
  content: HTMLElement;
  /** The content with its overlay. */
  popup: HTMLElement;
  /** Where focus goes back to, if that is still there. */
  opener: HTMLElement | null;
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
  useEffect(() => {
    const { opener } = latest.current;
    return holdFocus(content, popup, opener, () => latest.current.onFocusLost());
  }, [content, popup, latest]);
  useEffect(
    () =>
      listenFirst({
        // Where no overlay covers the page.
        click(event) {
          const target = targetOf(event);
          const isOnPage = !isWithin(popup, target) && !otherLayersOf(target, popup).length;
          if (!event.detail || !isOnPage || isWithin(target, popup)) return;
          swallow(event);
          latest.current.onClose();
        },
      }),
    [popup, latest],
  );
}

/** Keeps focus in the dialog. Returns what gives it back. */
function holdFocus(content: HTMLElement, popup: Element, opener: HTMLElement | null, onLost: () => void): () => void {
  const openers = [opener];
  // From the top: the first control may lie past a warning, or raise a phone's keyboard.
  const focusContent = (): void => content.focus({ preventScroll: true });
  const isOnPage = (element: Element | null): boolean => !isWithin(popup, element) && !isInOtherPopup(element, popup);

  const stop = listenFirst({
    focusin(event) {
      const target = targetOf(event) as HTMLElement | null;
      if (!isOnPage(target)) return;
      // A menu that closes hands focus to its button, which is then the place to come back to.
      if (!isWithin(target, popup)) openers.push(target);
      focusContent();
    },
    keydown(event) {
      if (event.key !== "Tab") return;
      const focused = focusedElement();
      const stops = tabStopsIn(content);
      const [edge, next] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
      if (focused !== content && !isOnPage(focused) && !isSameStop(focused, edge)) return;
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

  return () => {
    stop();
    observer.disconnect();
    queueMicrotask(() => {
      // Strict mode runs this while the dialog stays.
      if (content.isConnected) return;
      // A wallet's modal may have taken focus already. A host's modal takes it for want of anything better.
      const isFree = (): boolean =>
        !focusedElement() || openers.some((each) => isWithin(focusedElement(), each?.parentElement ?? null));
      for (const each of openers) if (each && isFree()) moveFocus(each);
      if (isFree()) onLost();
    });
  };
}

/** Tab stops once in a group of radio buttons. */
function isSameStop(one: Element | null, other: Element | undefined): boolean {
  const groupOf = (each?: Element | null): unknown =>
    (each?.matches("[type=radio]") && each.getAttribute("name")) || each;
  return groupOf(one) === groupOf(other);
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
