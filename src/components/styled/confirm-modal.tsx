import { Slot } from "@radix-ui/react-slot";
import { forwardRef, type MouseEvent, type ReactNode } from "react";
import { requireStore, useSettings } from "../../hooks/context.js";
import { useOpen } from "../../hooks/react-utils.js";
import { useAccount } from "../../hooks/use-account.js";
import { chunk, useChunk } from "../../hooks/use-chunk.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { useSubject } from "../../hooks/use-view.js";
import type { ConfirmDialogProps } from "./confirm-dialog.js";
import { isText, useClassName } from "./styled.js";

export const confirmDialog = chunk(() => import("./confirm-dialog.js"));

export interface ConfirmModalProps extends ConfirmDialogProps {
  /** The element that opens it. Default: none. */
  children?: ReactNode;
}

/**
 * The last look before a signature: what goes back, what is paid for it, and that it cannot be undone.
 *
 * @example
 * <ConfirmModal items={selected}>
 *   <button>Return selected</button>
 * </ConfirmModal>
 */
export const ConfirmModal = forwardRef<HTMLDivElement, ConfirmModalProps>(function ConfirmModal(
  { defaultOpen, onOpenChange, children, ...props },
  ref,
) {
  const settings = useSettings();
  if (!useSubject(props).state && !props.plan) requireStore(settings);
  const [open, setOpen] = useOpen({ open: props.open, defaultOpen, onOpenChange });
  const { account } = useAccount();
  const [loaded, hasFailed] = useChunk(confirmDialog, open || !!account);
  const failureClass = useClassName("refund-part refund-reason", { unstyled: props.unstyled });
  const { words, language } = useRefundCopy();

  function press(event: MouseEvent<HTMLElement>): void {
    // Safari gives a pressed button no focus, and the dialog hands it back to what had it.
    event.currentTarget.focus();
    if (!event.defaultPrevented) setOpen(true);
    // It may be inside a card that is one big link.
    event.preventDefault();
    event.stopPropagation();
  }
  return (
    <>
      {children && (
        <Slot aria-haspopup="dialog" aria-expanded={open} onPointerEnter={confirmDialog.load} onClick={press}>
          {isText(children) ? <button type="button">{children}</button> : children}
        </Slot>
      )}
      {open && hasFailed && (
        <span role="alert" lang={language} className={failureClass} data-refund-theme={settings.theme}>
          {words.checkFailed}
        </span>
      )}
      {loaded && <loaded.ConfirmDialog {...props} open={open} onOpenChange={setOpen} ref={ref} />}
    </>
  );
});
