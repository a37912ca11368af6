import { useState } from "react";
import type { OpenProps } from "./use-open.js";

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
  setOpen: (open: boolean) => void;
  setState: (change: (before: TooltipState) => TooltipState) => void;
}

const [OPEN, CLOSED]: TooltipState[] = [{ open: true }, { open: false }];

/** A child that merges refs inline lets go and attaches again on every render, which must leave the state as it was. */
export function withTrigger(state: TooltipState, trigger: HTMLElement | null): TooltipState {
  if (!trigger) return { ...state, trigger, detached: state };
  const { detached } = state;
  const isSame =
    detached?.trigger === trigger && detached.open === state.open && detached.contentId === state.contentId;
  return isSame ? detached : { ...state, trigger, detached: undefined };
}

/** A grid has thousands of closed tooltips, so each is one piece of state. */
export function useTooltip({ open, defaultOpen, onOpenChange }: OpenProps): Tooltip {
  const [state, setState] = useState(defaultOpen ? OPEN! : CLOSED!);
  function setOpen(next: boolean): void {
    setState((before) => ({ ...before, open: next }));
    onOpenChange?.(next);
  }
  return { open: open ?? !!state.open, trigger: state.trigger, contentId: state.contentId, setOpen, setState };
}
