import * as Tooltip from "@radix-ui/react-tooltip";
import { forwardRef, useCallback, useEffect, useId, useImperativeHandle, useMemo, useState } from "react";
import { useView } from "../hooks/use-view.js";
import { inheritedDirection, inheritedLook } from "./inherited-look.js";
import { rootProps } from "./part.js";
import { RefundTerms } from "./terms.js";
import type { DeadlineTooltipProps } from "./tooltip.js";
import { useTabInto } from "./use-tab-into.js";

/** Hands Radix an element that is already on the page, so that the trigger is never remounted and keeps its focus. */
const Adopted = forwardRef<Element, { node: Element }>(function Adopted({ node }, ref) {
  useImperativeHandle(ref, () => node, [node]);
  return null;
});

/** An open tooltip. It is rendered right after its trigger, and finds it there. */
export const TooltipPopup = forwardRef<HTMLDivElement, DeadlineTooltipProps>(function TooltipPopup(
  { open: _open, defaultOpen: _defaultOpen, children: _children, onOpenChange, ...props },
  ref,
) {
  const view = useView(props);
  const ownId = useId();
  const { id = ownId, style, onClick } = props;
  const [anchor, setAnchor] = useState<Element | null>();
  const findAnchor = useCallback((marker: Element | null) => void (marker && setAnchor(triggerBefore(marker))), []);
  const look = useMemo(() => anchor && { style: inheritedLook(anchor), dir: inheritedDirection(anchor) }, [anchor]);
  useDescribes(anchor, id);
  const returnFocus = useTabInto(anchor as HTMLElement, id);
  if (!anchor || !look) return <span hidden ref={findAnchor} />;

  return (
    <Tooltip.Provider>
      <Tooltip.Root open onOpenChange={(open) => (returnFocus(), onOpenChange?.(open))}>
        <Tooltip.Trigger asChild>
          <Adopted node={anchor} />
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={6}
            collisionPadding={8}
            {...rootProps("tooltip", view, props)}
            id={id}
            ref={ref}
            dir={props.dir ?? view.wording.copy?.dir ?? look.dir}
            style={{ ...look.style, ...style }}
            // React bubbles a portal's clicks to the card's link.
            onClick={(event) => (onClick?.(event), event.stopPropagation())}
            onPointerDownOutside={(event) => anchor.contains(event.target as Node) && event.preventDefault()}
          >
            <RefundTerms item={props.item} state={props.state} now={props.now} unstyled={props.unstyled} />
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
});

/** A countdown's live region and a button's reason stand after the element that they belong to. */
function triggerBefore({ previousElementSibling: before }: Element): Element | null {
  return before?.matches("[aria-live]:not([tabindex]), [data-refund-part=reason]") ? triggerBefore(before) : before;
}

/** Set on the element itself, which spares every closed tooltip an id of its own. */
function useDescribes(anchor: Element | null | undefined, id: string): void {
  useEffect(() => {
    if (!anchor) return;
    const own = anchor.getAttribute("aria-describedby");
    anchor.setAttribute("aria-describedby", own ? `${own} ${id}` : id);
    return () => (own ? anchor.setAttribute("aria-describedby", own) : anchor.removeAttribute("aria-describedby"));
  }, [anchor, id]);
}
