import { isValidElement, type ReactElement, type ReactNode } from "react";
import { formatPrice } from "../../copy/amount.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import type { RefundAmount } from "../../state/types.js";

interface FigureProps {
  part: "total" | "figure";
  label: ReactNode;
  values: ReactNode[];
}

/** One row of a description list: a label and its sums. */
export function Figure({ part, label, values }: FigureProps): ReactElement | null {
  if (!values.length) return null;
  return (
    <div data-refund-part={part}>
      <dt data-refund-part="term">{label}</dt>
      {values.map((value, index) => (
        <dd key={index} data-refund-part="value">
          <bdi data-refund-part="amount">{typeof value === "string" ? withBreaks(value) : value}</bdi>
        </dd>
      ))}
    </div>
  );
}

export function StepList({ heading, steps }: { heading: string; steps: string[] }): ReactElement {
  return (
    <>
      <p data-refund-part="heading">{heading}</p>
      <ol data-refund-part="next">
        {steps.map((step) => (
          <li key={step} data-refund-part="text">
            {step}
          </li>
        ))}
      </ol>
    </>
  );
}

export function warningList(warnings: string[]): ReactElement[] {
  return warnings.map((warning) => (
    <p key={warning} data-refund-part="warning" role="alert">
      {warning}
    </p>
  ));
}

/** A sum too long for its line breaks between groups of digits. The key has a page translator's text replaced whole. */
function withBreaks(sum: string): ReactElement {
  const pieces = sum.split(/(?=[.,\u202f]\d{3})/);
  return <span key={sum}>{pieces.flatMap((piece, index) => (index ? [<wbr key={index} />, piece] : piece))}</span>;
}

/** An amount, which is written in the provider's locale and never rounded down, or anything that React can show. */
export type RefundPrice = RefundAmount | ReactNode;

export function PriceText({ price }: { price: RefundPrice }): ReactElement {
  const wording = useRefundCopy();
  const isAmount = typeof price === "object" && price && !isValidElement(price) && "decimals" in price;
  return <bdi>{isAmount ? formatPrice(price, wording) : (price as ReactNode)}</bdi>;
}
