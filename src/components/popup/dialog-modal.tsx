import { Slot } from "@radix-ui/react-slot";
import { forwardRef, useContext, useEffect, useImperativeHandle, useState } from "react";
import { useLatest } from "../../hooks/react-utils.js";
import { compose, type ContentProps, DialogElement, type PropsOf, useDialog } from "./dialog-element.js";
import { PlaceContext } from "./dialog-portal.js";
import { focusedElement, isWithin, listenFirst, moveFocus, swallow, tabStopsIn, targetOf } from "./dom.js";
import { isInOtherPopup, otherLayersOf, useEscape } from "./layers.js";
import { PortalContext, withEventsKept } from "./portal.js";
import { ignoreSecondPress } from "./second-press.js";

// All that only an open modal dialog needs. It is a chunk of its own.
export { DialogPortal } from "./dialog-portal.js";

export const ModalOverlay = forwardRef<HTMLDivElement, PropsOf<"div">>(function ModalOverlay(
  { asChild, ...props },
  ref,
) {
  const { setOpen } = useDialog();
  const Tag = asChild ? Slot : "div";
  const onClick = compose(props.onClick, (event) => event.target === event.currentTarget && setOpen(false));
  return <Tag data-state="open" {...withEventsKept({ ...props, onClick })} ref={ref} />;
});

export const ModalContent = forwardRef<HTMLDivElement, ContentProps>(function ModalContent(props, ref) {
  const { setOpen, openers } = useDialog();
  const portal = useContext(PortalContext);
  const place = useContext(PlaceContext);
  const [content, setContent] = useState<HTMLDivElement | null>(null);
  useImperativeHandle(ref, () => content!, [content]);
  return (
    <>
      <DialogElement aria-modal {...withEventsKept(props)} dir={props.dir ?? portal.dir} ref={setContent} />
      {content && (
        <Modal
          content={content}
          popup={portal.element ?? content}
          openers={openers}
          onClose={() => setOpen(false)}
          onEscapeKeyDown={props.onEscapeKeyDown}
          onFocusLost={() => props.onFocusLost?.(place)}
        />
      )}
    </>
  );
});

interface ModalProps {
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
function Modal(props: ModalProps): null {
  const { content, popup, onClose, onEscapeKeyDown } = props;
  const latest = useLatest(props);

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
  return null;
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

/** Keeps focus in a dialog, unless another popup above it takes it. Returns what gives it back. */
function holdFocus(content: HTMLElement, popup: Element, given: HTMLElement[], onLost: () => void): () => void {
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
