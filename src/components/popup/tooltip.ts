import { useCallback, useState } from "react";
import type { ForwardedRef, HTMLAttributes, RefAttributes, SyntheticEvent } from "react";
import { assignRef, type OpenProps } from "../../hooks/react-utils.js";

interface TooltipState {
  open?: boolean;
  trigger?: HTMLElement | null;
  /** The id of the content, once that is on the page. */
  contentId?: string;
  /** The state just before the trigger was let go. */
  detached?: TooltipState;
}

/** What a tooltip's trigger and content share. */
export interface Tooltip extends TooltipState {
  open: boolean;
  /** Where the content goes, if the host has chosen. */
  container?: Element | DocumentFragment | null;
  setOpen: (open: boolean) => void;
  setState: (change: (before: TooltipState) => TooltipState) => void;
}

/** A child that merges refs inline lets go and attaches again on every render, which must leave the state as it was. */
function withTrigger(state: TooltipState, trigger: HTMLElement | null): TooltipState {
  if (!trigger) return { ...state, trigger, detached: state };
  const { detached } = state;
  const isSame =
    detached?.trigger === trigger && detached.open === state.open && detached.contentId === state.contentId;
  return isSame ? detached : { ...state, trigger, detached: undefined };
}

/** A grid has thousands of closed tooltips, so each is one piece of state. */
export function useTooltip({ open, defaultOpen, onOpenChange }: OpenProps): Tooltip {
  const [state, setState] = useState<TooltipState>({ open: defaultOpen });
  function setOpen(next: boolean): void {
    setState((before) => ({ ...before, open: next }));
    onOpenChange?.(next);
  }
  return { ...state, open: open ?? !!state.open, setOpen, setState };
}

type TriggerEvent = SyntheticEvent<HTMLElement> & {
  pointerType?: string;
  key?: string;
  relatedTarget?: EventTarget | null;
};

const HANDLERS = [
  "onPointerEnter",
  "onPointerLeave",
  "onPointerDown",
  "onFocus",
  "onBlur",
  "onKeyUp",
  "onClick",
] as const;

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
      assignRef(forwarded, trigger);
    },
    [forwarded, setState],
  );
  function handle(event: TriggerEvent): void {
    props[HANDLERS.find((name) => name.toLowerCase() === `on${event.type}`)!]?.(event as never);
    if (!event.defaultPrevented) respond(event, tooltip);
  }
  const all = { tabIndex: 0, ...props, ref: open ? ref : forwarded };
  for (const name of HANDLERS) all[name] = handle;
  if (contentId) all["aria-describedby"] = [props["aria-describedby"], contentId].join(" ").trim();
  return all;
}

// A pointer that only crosses a grid opens nothing. There is one pointer, so one timer.
const HOVER_DELAY = 150;
let hoverTimer: ReturnType<typeof setTimeout> | undefined;
let isTap = false;
/** The next time one of these gets focus, the person did not move it there, so it opens no tooltip. */
export const focusedUnasked = new WeakSet<Element>();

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
      return void focusedUnasked.add(trigger);
    case "focus":
      if (!focusedUnasked.delete(trigger) && !isEnteringDialog(trigger, event.relatedTarget as Element | null))
        change(true);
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
        focusedUnasked.add(trigger);
        return change(isTap && !open);
      }
      // A tap asks for the terms, even inside a card that is one big link.
      event.preventDefault();
      event.stopPropagation();
      change(!(isTap && open));
  }
}

/** A dialog that opens puts focus on the first thing in it. */
function isEnteringDialog(trigger: Element, from: Element | null): boolean {
  const dialog = trigger.parentElement?.closest("dialog, [role$=dialog], [popover], div[tabindex='-1']");
  return !!dialog && !dialog.contains(from) && !from?.contains(trigger);
}
