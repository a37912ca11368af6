import * as Tooltip from "@radix-ui/react-tooltip";
import { forwardRef, type ReactElement, useImperativeHandle, useMemo } from "react";
import { inheritedLook } from "./inherited-look.js";

export interface TooltipPopupProps extends Tooltip.TooltipContentProps {
  anchor: HTMLElement;
  onClose: () => void;
}

/** Hands Radix an element that is already on the page, so that the trigger is never remounted and keeps its focus. */
const Adopted = forwardRef<HTMLElement, { node: HTMLElement }>(function Adopted({ node }, ref) {
  useImperativeHandle(ref, () => node, [node]);
  return null;
});

export const TooltipPopup = forwardRef<HTMLDivElement, TooltipPopupProps>(function TooltipPopup(
  { anchor, onClose, style, ...props },
  ref,
): ReactElement {
  const look = useMemo(() => inheritedLook(anchor), [anchor]);
  return (
    <Tooltip.Provider>
      <Tooltip.Root open onOpenChange={onClose}>
        <Tooltip.Trigger asChild>
          <Adopted node={anchor} />
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={6}
            collisionPadding={8}
            {...props}
            ref={ref}
            style={{ ...look, ...style }}
            // React bubbles a portal's clicks to the card's link.
            onClick={(event) => (props.onClick?.(event), event.stopPropagation())}
            onPointerDownOutside={(event) => anchor.contains(event.target as Node) && event.preventDefault()}
          />
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
});
