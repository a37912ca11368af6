import * as Dialog from "@radix-ui/react-dialog";
import { type ComponentPropsWithoutRef, forwardRef, type KeyboardEvent, type MouseEvent, useMemo, useRef } from "react";
import { inheritedDirection, inheritedLook } from "./inherited-look.js";
import type { RootAttributes } from "./part.js";

export interface DialogPopupProps extends ComponentPropsWithoutRef<"div"> {
  anchor: HTMLElement;
  heading: string;
  overlay: RootAttributes;
  onClose: () => void;
}

export const DialogPopup = forwardRef<HTMLDivElement, DialogPopupProps>(function DialogPopup(
  { anchor, heading, overlay, onClose, children, style, dir, ...props },
  ref,
) {
  const look = useMemo(() => inheritedLook(anchor), [anchor]);
  const direction = useMemo(() => dir ?? inheritedDirection(anchor), [dir, anchor]);
  // React bubbles a portal's clicks to the card's link.
  const keepInside = (event: MouseEvent): void => event.stopPropagation();
  const wasClicked = useRef(false);
  // The second half of a double click on the trigger lands on whatever has appeared under the pointer.
  const ignoreEcho = (event: MouseEvent): void => {
    wasClicked.current ||= event.detail < 2;
    if (wasClicked.current) return;
    event.preventDefault();
    event.stopPropagation();
  };
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay
          {...overlay}
          style={look}
          onClickCapture={ignoreEcho}
          onClick={(event) => (keepInside(event), onClose())}
        />
        <Dialog.Content
          aria-describedby={undefined}
          {...props}
          ref={ref}
          dir={direction}
          style={{ ...look, ...style }}
          onClickCapture={(event) => (props.onClickCapture?.(event), ignoreEcho(event))}
          onClick={(event) => (props.onClick?.(event), keepInside(event))}
          onKeyDown={(event) => (props.onKeyDown?.(event), wrapBackwards(event))}
          // Start from the top: the first control may lie past a warning, or raise a phone's keyboard.
          onOpenAutoFocus={(event) => {
            event.preventDefault();
            (event.target as HTMLElement).focus();
          }}
          // The overlay's own click closes it, so that the click never lands on what lies beneath.
          onInteractOutside={(event) => overlay.className && event.preventDefault()}
        >
          <Dialog.Title data-refund-part="title">{heading}</Dialog.Title>
          {children}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
});

/** Radix wraps Shift+Tab from the first control, but not from the dialog itself, where focus starts. */
function wrapBackwards(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== "Tab" || !event.shiftKey || event.target !== event.currentTarget) return;
  event.preventDefault();
  [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")].at(-1)?.focus();
}
