import { forwardRef } from "react";
import { rootAttributes } from "../../../hooks/context.js";
import { useRefundCopy } from "../../../hooks/use-refund-copy.js";
import * as Dialog from "../../popup/dialog.js";
import { confirmButton, dialogContent, type DialogContentProps, type LabelState } from "../dialog.js";
import { element, type PartProps } from "../element.js";
import { type ReturnDialogState, useReturnDialog } from "./root.js";

type Labelled = ReturnDialogState & LabelState;

export type TriggerProps = PartProps<"button", Labelled>;

/** Opens the dialog, whatever the items' state. For a button that shows only once a dry run passes, see ReturnAction. */
export const Trigger = /* @__PURE__ */ forwardRef<HTMLButtonElement, TriggerProps>(
  function ReturnDialogTrigger(props, ref) {
    const label = useRefundCopy().words.requestReturn;
    return element(Dialog.Trigger, { ref }, props, label, { ...useReturnDialog().shown, label });
  },
);

export type ContentProps = DialogContentProps<ReturnDialogState>;

/** The dialog itself. Unless it holds Warnings and Acknowledge, a plan that has a warning cannot be confirmed. */
export const Content = /* @__PURE__ */ forwardRef<HTMLDivElement, ContentProps>(
  function ReturnDialogContent(props, ref) {
    const dialog = useReturnDialog();
    return dialogContent({ ...rootAttributes("modal", dialog), ref }, props, dialog.shown);
  },
);

export type TitleProps = PartProps<"h2", ReturnDialogState>;

/** "Return this item?". It names the dialog for a screen reader. */
export const Title = /* @__PURE__ */ forwardRef<HTMLHeadingElement, TitleProps>(function ReturnDialogTitle(props, ref) {
  const { shown } = useReturnDialog();
  return element(Dialog.Title, { ref, "data-refund-part": "title" }, props, shown.title, shown);
});

export type CancelProps = PartProps<"button", Labelled>;

/** "Cancel", or "Close" where there is nothing to confirm. */
export const Cancel = /* @__PURE__ */ forwardRef<HTMLButtonElement, CancelProps>(
  function ReturnDialogCancel(props, ref) {
    const { shown } = useReturnDialog();
    const label = shown.cancel;
    return element(Dialog.Close, { ref, "data-refund-part": "cancel" }, props, label, { ...shown, label });
  },
);

export type ConfirmProps = PartProps<"button", Labelled>;

/**
 * "Confirm return". It is inert until the plan is ready and any warning is acknowledged; `disabled` adds a condition of
 * your own. With no wallet it offers to connect, after an outage to check again, and with nothing to return it is gone.
 */
export const Confirm = /* @__PURE__ */ forwardRef<HTMLButtonElement, ConfirmProps>(
  function ReturnDialogConfirm(props, ref) {
    const { shown, press } = useReturnDialog();
    return shown.confirm && confirmButton({ ...shown.confirm, press }, props, ref, shown);
  },
);

export type ProgressProps = PartProps<"p", Labelled>;

/** "Return 2 of 3", while the wallet is asked for several signatures. Put it outside the Portal, which is closed by then. */
export const Progress = /* @__PURE__ */ forwardRef<HTMLParagraphElement, ProgressProps>(
  function ReturnDialogProgress(props, ref) {
    const dialog = useReturnDialog();
    const label = dialog.shown.progress;
    if (!label) return null;
    const attributes = { ...rootAttributes("progress", dialog), ref, role: "status" };
    return element("p", attributes, props, label, { ...dialog.shown, label });
  },
);
