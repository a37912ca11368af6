import { cloneElement, createContext, forwardRef, useContext, useId } from "react";
import type { InputHTMLAttributes, ReactElement, ReactNode } from "react";
import { formatAmount } from "../../../copy/amount.js";
import { fill } from "../../../copy/format.js";
import type { ReturnLineText } from "../../../hooks/describe-flow.js";
import type { QuantityField } from "../../../hooks/use-quantities.js";
import { useRefundCopy } from "../../../hooks/use-refund-copy.js";
import { useSubject } from "../../../hooks/use-view.js";
import { element, onlyChild, type PartProps } from "../element.js";
import * as Item from "../item.js";
import { RefundRoot } from "../root.js";
import { useReturnDialog } from "./root.js";

const LineContext = createContext<ReturnLineText | undefined>(undefined);

export interface LinesProps extends PartProps<"div", ReturnLineText> {
  /** Shows only the lines that are set apart as refused, or only the others. Default: all of them. */
  only?: "returnable" | "refused";
}

/**
 * What goes back. Its children are drawn once for each line, and parts among them are about that line's item.
 * With `asChild`, the child is the list and its own content is the row.
 *
 * @example
 * <ReturnDialog.Lines>{(line) => <MyRow name={line.name}><ReturnDialog.Quantity /></MyRow>}</ReturnDialog.Lines>
 */
export const Lines = /* @__PURE__ */ forwardRef<HTMLDivElement, LinesProps>(function ReturnDialogLines(
  { only, children, ...props },
  ref,
) {
  const all = useReturnDialog().shown.lines;
  const { state } = useSubject({});
  const lines = all.filter(({ isSetApart }) => !only || isSetApart === (only === "refused"));
  if (!lines.length) return null;

  const list = props.asChild ? onlyChild(children as ReactNode) : undefined;
  const row = list ? list.props.children : children;
  const rows = lines.map((line) => {
    const defaultChildren = <Row line={line} isOneOfSeveral={all.length > 1} />;
    const own = <li data-refund-part="line" data-refused={line.reason && ""} children={defaultChildren} />;
    return (
      <LineContext.Provider key={line.key} value={line}>
        <RefundRoot item={line.item} state={state}>
          {typeof row === "function" ? row({ ...line, defaultChildren }) : (row ?? own)}
        </RefundRoot>
      </LineContext.Provider>
    );
  });
  const content = list ? cloneElement(list, undefined, rows) : rows;
  const attributes = { ref, "data-refund-part": "lines" };
  return element(row === undefined ? "ul" : "div", attributes, { ...props, children: content }, undefined, {});
});

function Row({ line, isOneOfSeveral }: { line: ReturnLineText; isOneOfSeveral: boolean }): ReactElement {
  const { amount, reason } = line;
  return (
    <>
      <div data-refund-part="item">
        <Item.Image />
        <div data-refund-part="about">
          <Item.Name />
          {isOneOfSeveral && amount && <bdi data-refund-part="detail">{amount}</bdi>}
          {isOneOfSeveral && reason && <span data-refund-part="detail">{reason}</span>}
        </div>
      </div>
      <Quantity />
    </>
  );
}

export interface QuantityState extends QuantityField {
  label: string;
  maxLabel: string;
  /** How much can be returned, or what is wrong with the text. */
  hint: string;
  /** Give it to the element that shows the hint. */
  hintId: string;
  /** Spread these on your own input. */
  inputProps: InputHTMLAttributes<HTMLInputElement>;
}

export type QuantityProps = PartProps<"div", QuantityState>;

/** The quantity of a divisible line, with "Max" and a hint. Outside Lines it is that of the only line. */
export const Quantity = /* @__PURE__ */ forwardRef<HTMLDivElement, QuantityProps>(
  function ReturnDialogQuantity(props, ref) {
    const { lines } = useReturnDialog().shown;
    const field = (useContext(LineContext) ?? (lines.length === 1 ? lines[0] : undefined))?.quantity;
    const copy = useRefundCopy();
    const id = useId();
    if (!field) return null;

    const { quantity: label, quantityMax: maxLabel, quantityAvailable } = copy.words;
    const hint = field.message ?? fill(quantityAvailable, { amount: formatAmount(field.max, copy) });
    const hintId = `${id}-hint`;
    const inputProps: QuantityState["inputProps"] = {
      id,
      inputMode: field.max.decimals ? "decimal" : "numeric",
      autoComplete: "off",
      value: field.text,
      onChange: (event) => field.setText(event.target.value),
      "aria-invalid": !!field.message,
      "aria-describedby": hintId,
    };
    const content = (
      <>
        <label data-refund-part="label" htmlFor={id}>
          {label}
        </label>
        <input data-refund-part="input" {...inputProps} />
        <button type="button" data-refund-part="max" onClick={field.setMax}>
          {maxLabel}
        </button>
        <p id={hintId} data-refund-part="hint" data-invalid={field.message && ""} aria-live="polite">
          {hint}
        </p>
      </>
    );
    const state = { ...field, label, maxLabel, hint, hintId, inputProps };
    return element("div", { ref, "data-refund-part": "quantity" }, props, content, state);
  },
);
