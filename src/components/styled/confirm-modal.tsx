import { forwardRef, type ReactElement, type ReactNode } from "react";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { ReturnDialog } from "../../parts.js";
import { isText, type OwnedProps, useClassName } from "./styled.js";

export interface ConfirmModalProps extends OwnedProps<"div">, ReturnDialog.RootProps, ReturnDialog.PortalProps {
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
export const ConfirmModal = forwardRef<HTMLDivElement, ConfirmModalProps>(function ConfirmModal(props, ref) {
  const { item, items, lines, state, now, plan, note, onConfirm, open, defaultOpen, onOpenChange, ...more } = props;
  const { inline, container, unstyled, children, ...popup } = more;
  return (
    <ReturnDialog.Root
      {...{ item, items, lines, state, now, plan, note, onConfirm, open, defaultOpen, onOpenChange, inline }}
    >
      {children && <ReturnDialog.Trigger asChild={!isText(children)}>{children}</ReturnDialog.Trigger>}
      <ReturnDialog.Progress className={useClassName("refund-part refund-progress", { unstyled })} />
      <ReturnDialog.Portal container={container}>
        <ReturnDialog.Overlay className={useClassName("refund-part refund-overlay", { unstyled })} />
        <ReturnDialog.Content {...popup} className={useClassName("refund-part refund-modal", props)} ref={ref}>
          {({ lines }) => <Summary lines={lines} />}
        </ReturnDialog.Content>
      </ReturnDialog.Portal>
    </ReturnDialog.Root>
  );
});

function Summary({ lines }: Pick<ReturnDialog.State, "lines">): ReactElement {
  const { words } = useRefundCopy();
  const apart = lines.filter(({ isSetApart }) => isSetApart).length;
  return (
    <>
      <ReturnDialog.Title />
      {apart < lines.length && (
        <div data-refund-part="section">
          {apart > 0 && <p data-refund-part="heading">{words.canBeReturned}</p>}
          <ReturnDialog.Lines only="returnable" />
        </div>
      )}
      {apart > 0 && (
        <div data-refund-part="section">
          <p data-refund-part="heading">{words.cannotBeReturned}</p>
          <ReturnDialog.Lines only="refused" />
        </div>
      )}
      {lines.length < 2 && <ReturnDialog.Totals />}
      <ReturnDialog.NextSteps />
      <ReturnDialog.Irreversible />
      <div data-refund-part="footer">
        {/* A long list would leave the total a screen away from Confirm. */}
        {lines.length > 1 && <ReturnDialog.Totals />}
        <ReturnDialog.Warnings />
        <ReturnDialog.Acknowledge />
        <div data-refund-part="actions">
          <ReturnDialog.Cancel />
          <ReturnDialog.Confirm />
        </div>
      </div>
    </>
  );
}
