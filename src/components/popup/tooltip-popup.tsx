import { autoUpdate, flip, offset, shift, useFloating } from "@floating-ui/react-dom";
import { Slot } from "@radix-ui/react-slot";
import { forwardRef, useContext, useEffect, useId, useImperativeHandle, useLayoutEffect, useMemo } from "react";
import type { ComponentPropsWithoutRef } from "react";
import { flushSync } from "react-dom";
import { useLatest } from "../../hooks/react-utils.js";
import { focusedElement, isWithin, listenFirst, moveFocus, swallow, tabStopsIn, targetOf } from "./dom.js";
import { findContainer, useEscape } from "./layers.js";
import { PopupPortal, PortalContext } from "./portal.js";
import type { Tooltip } from "./tooltip.js";

export interface TooltipPopupProps extends ComponentPropsWithoutRef<"div"> {
  tooltip: Tooltip;
  asChild?: boolean;
  /** Default: `top`. It flips where there is no room. */
  side?: "top" | "right" | "bottom" | "left";
  /** Default: `center`. */
  align?: "start" | "center" | "end";
}

const MIDDLEWARE = [offset(6), flip({ padding: 8, crossAxis: false, flipAlignment: false }), shift({ padding: 8 })];

/** An open tooltip. Import it lazily: it brings Floating UI. */
export const TooltipPopup = forwardRef<HTMLDivElement, TooltipPopupProps>(function TooltipPopup(props, ref) {
  const { container } = props.tooltip;
  const trigger = props.tooltip.trigger!;
  const found = useMemo(() => findContainer(trigger), [trigger]);
  const isRaised = !container && found !== trigger.ownerDocument.body;
  return (
    <PopupPortal anchor={trigger} container={container ?? found} isRaised={isRaised}>
      <Positioned {...props} ref={ref} />
    </PopupPortal>
  );
});

const Positioned = forwardRef<HTMLDivElement, TooltipPopupProps>(function Positioned(
  { tooltip, asChild, side = "top", align = "center", ...props },
  ref,
) {
  const { trigger, setOpen, setState } = tooltip;
  const { dir } = useContext(PortalContext);
  const { x, y, placement, refs, elements, update } = useFloating({
    strategy: "fixed",
    placement: align === "center" ? side : `${side}-${align}`,
    middleware: MIDDLEWARE,
    elements: { reference: trigger },
    whileElementsMounted: autoUpdate,
  });
  const content = elements.floating as HTMLDivElement | null;
  useImperativeHandle(ref, () => content!, [content]);
  useEffect(update, [update, dir, props.dir]);
  useTooltipClosing(trigger!, content, () => setOpen(false));

  const ownId = useId();
  const id = props.id ?? ownId;
  useLayoutEffect(() => {
    setState((before) => ({ ...before, contentId: id }));
    return () => setState((before) => ({ ...before, contentId: undefined }));
  }, [id, setState]);

  const Tag = asChild ? Slot : "div";
  return (
    <Tag
      role="tooltip"
      data-state="instant-open"
      data-side={placement.split("-")[0]}
      data-align={align}
      {...props}
      id={id}
      dir={props.dir ?? dir}
      ref={refs.setFloating}
      // `translate` leaves `transform` free for an animation.
      style={{ position: "fixed", top: 0, left: 0, translate: `${Math.round(x)}px ${Math.round(y)}px`, ...props.style }}
    />
  );
});

// Time enough to cross from the trigger to the popup.
const LEAVE_DELAY = 150;

/** Closes a tooltip once the pointer or focus has moved on, or its trigger has gone from sight. */
function useTooltipClosing(trigger: HTMLElement, content: HTMLElement | null, onClose: () => void): void {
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
