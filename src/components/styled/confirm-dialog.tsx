import { forwardRef, type ReactElement } from "react";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { ReturnDialog } from "../../parts.js";
import { type OwnedProps, useClassName } from "./styled.js";

export interface ConfirmDialogProps extends OwnedProps<"div">, ReturnDialog.RootProps, ReturnDialog.PortalProps {}

void ReturnDialog.preload();

/** ConfirmModal without its trigger. With the flow of a return, it is a chunk of its own. */
export const ConfirmDialog = forwardRef<HTMLDivElement, ConfirmDialogProps>(function ConfirmDialog(props, ref) {
  const { item, items, lines, state, now, plan, note, onConfirm, open, onOpenChange, inline, ...more } = props;
  const { container, unstyled, ...popup } = more;
  return (
    <ReturnDialog.Root {...{ item, items, lines, state, now, plan, note, onConfirm, open, onOpenChange, inline }}>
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
