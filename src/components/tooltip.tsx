import { Slot } from "@radix-ui/react-slot";
import {
  cloneElement,
  type FocusEvent,
  forwardRef,
  isValidElement,
  type PointerEvent,
  type ReactElement,
  type ReactNode,
  type SyntheticEvent,
  useState,
} from "react";
import type { RefundSubject } from "../hooks/context.js";
import { useOrigin } from "../hooks/use-view.js";
import { RefundBadge } from "./badge.js";
import type { PartProps } from "./part.js";
import { RefundRoot } from "./root.js";
import { chunk, useChunk } from "./use-chunk.js";
import type { OpenProps } from "./use-open.js";

const popup = chunk(() => import("./tooltip-popup.js"));

// A pointer that only crosses a grid opens nothing. There is one pointer, so one timer.
const HOVER_DELAY = 150;
let hoverTimer: ReturnType<typeof setTimeout> | undefined;

const HANDLERS: Record<string, string> = {
  pointerenter: "onPointerEnter",
  pointerleave: "onPointerLeave",
  focus: "onFocus",
  blur: "onBlur",
  click: "onClick",
};

export interface DeadlineTooltipProps extends PartProps<"div">, OpenProps {
  side?: "top" | "right" | "bottom" | "left";
  align?: "start" | "center" | "end";
}

/**
 * The terms in full, on hover, focus or tap of its child (by default a badge). Other props go to the popup.
 * Until first used it is one handler: Radix is neither mounted nor loaded.
 */
export const DeadlineTooltip = forwardRef<HTMLDivElement, DeadlineTooltipProps>(function DeadlineTooltip(props, ref) {
  const { children = <RefundBadge />, item, state, now, unstyled } = props;
  const hasSubject = item !== undefined || state !== undefined;
  const child = isValidElement<RefundSubject>(children) ? children.props : undefined;
  const isChilds = !hasSubject && (child?.item !== undefined || child?.state !== undefined);
  const subject = isChilds ? { item: child.item, state: child.state, now: now ?? child.now, unstyled } : props;
  // A missing item or provider is an error at once, not on the first hover.
  useOrigin(subject);
  const [isOpenByItself, setOpen] = useState(!!props.defaultOpen);
  const isOpen = props.open ?? isOpenByItself;

  function change(next: boolean): void {
    if (next === isOpen) return;
    setOpen(next);
    props.onOpenChange?.(next);
  }

  const trigger = asTrigger(children, change);
  const parts = isOpen ? (
    <>
      {trigger}
      <OpenTooltip {...props} {...subject} ref={ref} onOpenChange={change} />
    </>
  ) : (
    trigger
  );
  if (!hasSubject && now === undefined && unstyled === undefined) return parts;
  return (
    <RefundRoot item={item} state={state} now={now} unstyled={unstyled}>
      {parts}
    </RefundRoot>
  );
});

/** As Radix's Slot would, at a fraction of the cost for each card. */
function asTrigger(child: ReactNode, change: (open: boolean) => void): ReactElement {
  const own = isValidElement<Record<string, unknown>>(child) ? child.props : undefined;
  const handle = (event: SyntheticEvent): void => {
    (own?.[HANDLERS[event.type]!] as typeof handle | undefined)?.(event);
    if (!event.defaultPrevented) respond(event, change);
  };
  const tabIndex = (own?.tabIndex as number | undefined) ?? 0;
  const trigger = {
    tabIndex,
    onPointerEnter: handle,
    onPointerLeave: handle,
    onFocus: handle,
    onBlur: handle,
    onClick: handle,
  };
  if (own) return cloneElement(child as ReactElement, trigger);
  // An element from a server component may arrive wrapped, and Slot can unwrap it.
  const Tag = typeof child === "object" && child && "_payload" in child ? Slot : "span";
  return <Tag {...trigger}>{child}</Tag>;
}

function respond(event: SyntheticEvent, change: (open: boolean) => void): void {
  const isHover = (event as PointerEvent).pointerType !== "touch";
  clearTimeout(hoverTimer);
  switch (event.type) {
    case "pointerenter":
      void popup.load();
      if (isHover) hoverTimer = setTimeout(change, HOVER_DELAY, true);
      return;
    case "pointerleave":
      // Once Radix is there, it lets the pointer cross to the popup.
      if (isHover && !popup.loaded) change(false);
      return;
    case "blur":
      if (!(event as FocusEvent).relatedTarget?.closest("[data-refund=tooltip]")) change(false);
      return;
    case "click":
      if (event.currentTarget.matches("a, button")) return;
      // A tap asks for the terms, even inside a card that is one big link.
      event.preventDefault();
      event.stopPropagation();
  }
  change(true);
}

/** If the popup cannot be loaded nothing shows: the badge has the date, and the next hover tries again. */
const OpenTooltip = forwardRef<HTMLDivElement, DeadlineTooltipProps>(function OpenTooltip(props, ref) {
  const loaded = useChunk(popup);
  return typeof loaded === "object" ? <loaded.TooltipPopup {...props} ref={ref} /> : null;
});
