import { forwardRef } from "react";
import { useRefundCopy } from "../../../hooks/use-refund-copy.js";
import type { LabelState } from "../dialog.js";
import { element, type PartProps } from "../element.js";
import { Figure, StepList, warningList } from "../figures.js";
import { type ReturnDialogState, useReturnDialog, useSafeguard } from "./root.js";

export type TotalsProps = PartProps<"div", ReturnDialogState>;

/** What the buyer receives and the network fee. Until those are known, or where nothing can go back, it says why. */
export const Totals = /* @__PURE__ */ forwardRef<HTMLDivElement, TotalsProps>(function ReturnDialogTotals(props, ref) {
  const { shown } = useReturnDialog();
  const { words } = useRefundCopy();
  const content = (
    <>
      {shown.totals.length > 0 && (
        <dl data-refund-part="figures">
          <Figure part="total" label={words.youReceive} values={shown.totals} />
          <Figure part="figure" label={words.listedRefund} values={shown.listed} />
          <Figure part="figure" label={words.networkFee} values={shown.fees} />
        </dl>
      )}
      {shown.refusal && <p data-refund-part="warning">{shown.refusal}</p>}
      {shown.notice && <p data-refund-part="notice">{shown.notice}</p>}
    </>
  );
  return element("div", { ref, "aria-live": "polite", "data-refund-part": "outcome" }, props, content, shown);
});

export type WarningsProps = PartProps<"div", ReturnDialogState>;

/** The plan's warnings, if it has any. */
export const Warnings = /* @__PURE__ */ forwardRef<HTMLDivElement, WarningsProps>(
  function ReturnDialogWarnings(props, ref) {
    const { shown } = useReturnDialog();
    useSafeguard("Warnings");
    if (!shown.warnings.length) return null;
    return element("div", { ref, "data-refund-part": "warnings" }, props, warningList(shown.warnings), shown);
  },
);

export interface AcknowledgeState extends ReturnDialogState, LabelState {
  checked: boolean;
  setChecked(checked: boolean): void;
}

export type AcknowledgeProps = PartProps<"label", AcknowledgeState>;

/** The tick that accepts the warnings, if there are any. Children replace its words; a function draws the box too. */
export const Acknowledge = /* @__PURE__ */ forwardRef<HTMLLabelElement, AcknowledgeProps>(
  function ReturnDialogAcknowledge(props, ref) {
    const { shown, flow } = useReturnDialog();
    useSafeguard("Acknowledge");
    const label = shown.acknowledge;
    if (!label) return null;

    const { acknowledged: checked, setAcknowledged: setChecked } = flow;
    const { children, ...rest } = props;
    const isLabel = !props.asChild && typeof children !== "function";
    const content = (
      <>
        <input
          type="checkbox"
          data-refund-part="checkbox"
          checked={checked}
          onChange={(event) => setChecked(event.target.checked)}
        />
        <span>{(isLabel && children) || label}</span>
      </>
    );
    const attributes = { ref, "data-refund-part": "acknowledge" };
    return element("label", attributes, isLabel ? rest : props, content, { ...shown, label, checked, setChecked });
  },
);

export type NextStepsProps = PartProps<"div", ReturnDialogState>;

/** What happens after Confirm, including any second step. */
export const NextSteps = /* @__PURE__ */ forwardRef<HTMLDivElement, NextStepsProps>(
  function ReturnDialogNextSteps(props, ref) {
    const { shown } = useReturnDialog();
    const content = <StepList heading={useRefundCopy().words.whatHappensNext} steps={shown.next} />;
    return shown.next.length > 0 && element("div", { ref, "data-refund-part": "section" }, props, content, shown);
  },
);

export type IrreversibleProps = PartProps<"p", ReturnDialogState & LabelState>;

/** "A return can't be undone", where there is a return to make. */
export const Irreversible = /* @__PURE__ */ forwardRef<HTMLParagraphElement, IrreversibleProps>(
  function ReturnDialogIrreversible(props, ref) {
    const { shown } = useReturnDialog();
    const label = useRefundCopy().words.irreversible;
    return (
      shown.next.length > 0 && element("p", { ref, "data-refund-part": "lead" }, props, label, { ...shown, label })
    );
  },
);
