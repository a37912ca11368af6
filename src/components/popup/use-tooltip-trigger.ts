import { type ForwardedRef, type HTMLAttributes, type RefAttributes, type SyntheticEvent, useCallback } from "react";
import { expectUnaskedFocus, takeUnaskedFocus } from "./focus.js";
import { type Tooltip, withTrigger } from "./use-tooltip.js";

type TriggerEvent = SyntheticEvent<HTMLElement> & {
  pointerType?: string;
  key?: string;
  relatedTarget?: Element | null;
};

const HANDLERS: Record<string, string> = {
  pointerenter: "onPointerEnter",
  pointerleave: "onPointerLeave",
  pointerdown: "onPointerDown",
  focus: "onFocus",
  blur: "onBlur",
  keyup: "onKeyUp",
  click: "onClick",
};

/** The caller's props, with what opens a tooltip on hover, focus or tap. While it is closed that is one function. */
export function useTooltipTrigger<Props extends HTMLAttributes<HTMLElement>>(
  tooltip: Tooltip,
  props: Props,
  forwarded: ForwardedRef<HTMLElement>,
): Props & RefAttributes<HTMLElement> {
  const { open, contentId, setState } = tooltip;
  const ref = useCallback(
    (trigger: HTMLElement | null) => {
      setState((before) => withTrigger(before, trigger));
      if (typeof forwarded === "function") forwarded(trigger);
      else if (forwarded) forwarded.current = trigger;
    },
    [forwarded, setState],
  );
  function handle(event: TriggerEvent): void {
    (props[HANDLERS[event.type] as keyof Props] as typeof handle | undefined)?.(event);
    if (!event.defaultPrevented) respond(event, tooltip);
  }
  const all = { tabIndex: 0, ...props, ref: open ? ref : forwarded };
  for (const type in HANDLERS) (all as object as Record<string, unknown>)[HANDLERS[type]!] = handle;
  if (contentId) all["aria-describedby"] = [props["aria-describedby"], contentId].join(" ").trim();
  return all;
}

// A pointer that only crosses a grid opens nothing. There is one pointer, so one timer.
const HOVER_DELAY = 150;
let hoverTimer: ReturnType<typeof setTimeout> | undefined;
let isTap = false;

function respond(event: TriggerEvent, { open, contentId, setOpen, setState }: Tooltip): void {
  const trigger = event.currentTarget;
  const isHover = event.pointerType !== "touch";
  function change(next: boolean): void {
    clearTimeout(hoverTimer);
    if (next === open || !trigger.isConnected) return;
    // For a child that takes no ref.
    if (next) setState((before) => withTrigger(before, trigger));
    setOpen(next);
  }

  switch (event.type) {
    case "pointerenter":
      clearTimeout(hoverTimer);
      if (isHover && trigger.contains(event.target as Node)) hoverTimer = setTimeout(change, HOVER_DELAY, true);
      return;
    case "pointerleave":
      // Once the popup is there, it lets the pointer cross to it.
      return isHover && !contentId ? change(false) : clearTimeout(hoverTimer);
    case "pointerdown":
      isTap = !isHover;
      return expectUnaskedFocus(trigger);
    case "focus":
      if (!takeUnaskedFocus(trigger) && !isEnteringDialog(trigger, event.relatedTarget)) change(true);
      return;
    case "keyup":
      if (event.key === "Tab") change(true);
      return;
    case "blur":
      if (!contentId) change(false);
      return;
    case "click":
      if (trigger.matches("a, button")) {
        // It may open a dialog, which hands focus back when it closes.
        expectUnaskedFocus(trigger);
        return change(isTap && !open);
      }
      // A tap asks for the terms, even inside a card that is one big link.
      event.preventDefault();
      event.stopPropagation();
      change(!(isTap && open));
  }
}

/** A dialog that opens puts focus on the first thing in it. */
function isEnteringDialog(trigger: Element, from: Element | null = null): boolean {
  const dialog = trigger.parentElement?.closest("dialog, [role$=dialog], [popover], div[tabindex='-1']");
  return !!dialog && !dialog.contains(from) && !from?.contains(trigger);
}
