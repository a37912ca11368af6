import { Slot } from "@radix-ui/react-slot";
import {
  type ComponentPropsWithoutRef,
  forwardRef,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useEffect,
  useState,
} from "react";
import { InlineDialog } from "./dialog-inline.js";
import { rescueFocus, useFocusRescue } from "./focus.js";
import { isText, type RootAttributes } from "./part.js";
import { chunk, useChunk } from "./use-chunk.js";

export const dialogChunk = chunk(() => import("./dialog-popup.js"));

export interface InlineProps {
  /** Stands in the page, as in your own drawer: no portal, no overlay, and focus is left alone. */
  inline?: boolean;
}

export interface DialogProps extends ComponentPropsWithoutRef<"div">, InlineProps {
  heading: string;
  onClose: () => void;
}

/** An open dialog. */
export const Dialog = forwardRef<HTMLDivElement, DialogProps & RootAttributes>(function Dialog(
  { inline, ...props },
  forwarded,
) {
  const ref = useFocusRescue(forwarded);
  return inline ? <InlineDialog {...props} ref={ref} /> : <ModalDialog {...props} ref={forwarded} />;
});

/** If Radix cannot be loaded it stands in the page, where it works all the same. */
const ModalDialog = forwardRef<HTMLDivElement, DialogProps & RootAttributes>(function ModalDialog(props, ref) {
  const loaded = useChunk(dialogChunk);
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const [opener] = useState(() => (typeof document === "undefined" ? null : (document.activeElement as HTMLElement)));
  useEffect(() => {
    const place = anchor?.parentElement;
    if (!place) return;
    return () =>
      queueMicrotask(() => {
        // A wallet's own dialog may have taken focus already.
        if (document.activeElement === document.body) opener?.focus();
        rescueFocus(place);
      });
  }, [anchor, opener]);
  useEffect(() => {
    if (loaded === "failed") (anchor?.nextElementSibling as HTMLElement | null)?.focus();
  }, [anchor, loaded]);

  const isStyled = props.className?.includes("refund-part");
  const overlay = {
    "data-refund-part": "overlay",
    "data-refund-theme": props["data-refund-theme"],
    className: isStyled ? "refund-part refund-overlay" : undefined,
  };
  return (
    <>
      <span hidden ref={setAnchor} />
      {anchor && loaded === "failed" && <InlineDialog {...props} ref={ref} />}
      {anchor && typeof loaded === "object" && (
        <loaded.DialogPopup {...props} ref={ref} anchor={anchor} overlay={overlay} />
      )}
    </>
  );
});

export function DialogTrigger({ onOpen, children }: { onOpen: () => void; children: ReactNode }): ReactElement | null {
  const preload = (): void => void dialogChunk.load();
  const open = (event: MouseEvent): void => {
    if (!event.defaultPrevented) onOpen();
    // It may be inside a card that is one big link.
    event.preventDefault();
    event.stopPropagation();
  };
  if (!children) return null;
  return (
    <Slot aria-haspopup="dialog" onPointerEnter={preload} onFocus={preload} onClick={open}>
      {isText(children) ? <button type="button">{children}</button> : children}
    </Slot>
  );
}

interface DialogActionsProps {
  cancelLabel: string;
  onCancel: () => void;
  /** Left out where there is nothing to confirm. */
  confirmLabel: string | undefined;
  /** Left out while it cannot be confirmed. */
  onConfirm: (() => void) | undefined;
}

export function DialogActions({ cancelLabel, onCancel, confirmLabel, onConfirm }: DialogActionsProps): ReactElement {
  return (
    <div data-refund-part="actions">
      <button type="button" data-refund-part="cancel" onClick={onCancel}>
        {cancelLabel}
      </button>
      {confirmLabel && (
        <button
          ref={(button) => keepFocusInDialog(button)}
          type="button"
          data-refund-part="confirm"
          disabled={!onConfirm}
          onClick={onConfirm}
        >
          {confirmLabel}
        </button>
      )}
    </div>
  );
}

/** A button that is disabled while it has focus would drop it to the body. Looked at on every render. */
function keepFocusInDialog(button: HTMLButtonElement | null): void {
  if (button?.disabled && button === document.activeElement) button.closest<HTMLElement>("[role=dialog]")?.focus();
}
