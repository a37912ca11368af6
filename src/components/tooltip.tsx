import { Slot } from "@radix-ui/react-slot";
import {
  type FocusEvent,
  forwardRef,
  isValidElement,
  type MouseEvent,
  type PointerEvent,
  useEffect,
  useId,
  useState,
} from "react";
import { requireStore, useSettings, useSubject } from "../hooks/context.js";
import { useView } from "../hooks/use-view.js";
import { RefundBadge } from "./badge.js";
import { type PartProps, rootProps } from "./part.js";
import { RefundRoot } from "./root.js";
import { RefundTerms } from "./terms.js";
import { chunk, useChunk } from "./use-chunk.js";
import { type OpenProps, useOpen } from "./use-open.js";

const popup = chunk(() => import("./tooltip-popup.js"));

// A pointer that only crosses a grid opens nothing. There is one pointer, so one timer.
const HOVER_DELAY = 150;
let hoverTimer: ReturnType<typeof setTimeout> | undefined;

export interface DeadlineTooltipProps extends PartProps<"div">, OpenProps {
  side?: "top" | "right" | "bottom" | "left";
  align?: "start" | "center" | "end";
}

/**
 * The terms in full, on hover, focus or tap of its child (by default a badge). Other props go to the popup.
 * Until first used it is a few handlers: Radix is neither mounted nor loaded.
 */
export const DeadlineTooltip = forwardRef<HTMLDivElement, DeadlineTooltipProps>(function DeadlineTooltip(
  { open, defaultOpen, onOpenChange, children = <RefundBadge />, item, state, now, unstyled, ...props },
  ref,
) {
  const [isOpen, setOpen] = useOpen({ open, defaultOpen, onOpenChange });
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const change = (next: boolean): void => void (next !== isOpen && setOpen(next));

  const parts = (
    <>
      <Slot
        ref={isOpen ? setAnchor : undefined}
        tabIndex={0}
        onPointerEnter={(event: PointerEvent) => {
          void popup.load();
          clearTimeout(hoverTimer);
          if (event.pointerType !== "touch") hoverTimer = setTimeout(change, HOVER_DELAY, true);
        }}
        onPointerLeave={(event: PointerEvent) => {
          clearTimeout(hoverTimer);
          // Once Radix is there, it lets the pointer cross to the popup.
          if (!popup.loaded && event.pointerType !== "touch") change(false);
        }}
        onFocus={() => change(true)}
        onBlur={(event: FocusEvent) => event.relatedTarget?.closest("[data-refund=tooltip]") || change(false)}
        onClick={(event: MouseEvent) => {
          if (event.defaultPrevented || event.currentTarget.matches("a, button")) return;
          // A tap asks for the terms, even inside a card that is one big link.
          event.preventDefault();
          event.stopPropagation();
          change(true);
        }}
      >
        {isValidElement(children) || isLazy(children) ? children : <span>{children}</span>}
      </Slot>
      {isOpen && anchor && <OpenTooltip {...props} ref={ref} anchor={anchor} onClose={() => change(false)} />}
    </>
  );
  if (item === undefined && state === undefined && now === undefined && unstyled === undefined) return parts;
  return (
    <RefundRoot item={item} state={state} now={now} unstyled={unstyled}>
      <RequireProvider />
      {parts}
    </RefundRoot>
  );
});

/** An element from a server component may arrive wrapped. */
function isLazy(node: unknown): boolean {
  return typeof node === "object" && node !== null && "_payload" in node;
}

/** A missing provider should be an error at once, not on the first hover. */
function RequireProvider(): null {
  const settings = useSettings();
  if (!useSubject({}).state) requireStore(settings);
  return null;
}

interface OpenTooltipProps extends Omit<DeadlineTooltipProps, keyof OpenProps> {
  anchor: HTMLElement;
  onClose: () => void;
}

const OpenTooltip = forwardRef<HTMLDivElement, OpenTooltipProps>(function OpenTooltip(
  { anchor, onClose, side, align, ...props },
  ref,
) {
  const view = useView({});
  const ownId = useId();
  const { id = ownId } = props;
  const loaded = useChunk(popup);
  useDescribes(anchor, loaded === "loading" ? undefined : id);
  if (loaded === "loading") return null;

  const root = { ...rootProps("tooltip", view, props), id, ref };
  if (loaded === "failed") {
    return (
      <div role="tooltip" {...root}>
        <RefundTerms />
      </div>
    );
  }
  return (
    <loaded.TooltipPopup {...root} anchor={anchor} onClose={onClose} side={side} align={align}>
      <RefundTerms />
    </loaded.TooltipPopup>
  );
});

/** Set on the element itself, which spares every closed tooltip an id of its own. */
function useDescribes(anchor: HTMLElement, id: string | undefined): void {
  useEffect(() => {
    if (!id) return;
    const own = anchor.getAttribute("aria-describedby");
    anchor.setAttribute("aria-describedby", own ? `${own} ${id}` : id);
    return () => (own ? anchor.setAttribute("aria-describedby", own) : anchor.removeAttribute("aria-describedby"));
  }, [anchor, id]);
}
