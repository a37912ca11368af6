import type { ReactElement } from "react";
import { describeItem, describeNextSteps, describePlan } from "../copy/plan.js";
import type { RefundWording } from "../copy/types.js";
import { wordsOf } from "../copy/words.js";
import type { ReturnFlow } from "../hooks/use-return-flow.js";
import type { RefundLine } from "../state/types.js";
import { ItemPreview } from "./item-preview.js";
import { NextSteps } from "./next-steps.js";
import { QuantityInput } from "./quantity-input.js";

export type SummaryFlow = Pick<ReturnFlow, "plan" | "quantities" | "acknowledged" | "setAcknowledged">;

interface ReturnSummaryProps {
  lines: readonly Partial<RefundLine>[];
  flow: SummaryFlow;
  /** Stands in for the figures while there is no plan. */
  notice: string | undefined;
  /** There is no return to make, so nothing happens next. */
  isBarred?: boolean;
  wording: RefundWording;
}

/** What the buyer gives up and gets back, with any warning first. */
export function ReturnSummary({ lines, flow, notice, isBarred, wording }: ReturnSummaryProps): ReactElement {
  const words = wordsOf(wording);
  const text = flow.plan && describePlan(flow.plan, wording);
  const isMany = lines.length > 1;
  const isRefused = !!text && !text.returnable.length;

  const rows = lines.map(({ item }, index) => {
    const reason = text?.refused.find((line) => isSameItem(line.item, item))?.reason;
    const amount = text?.returnable.find((line) => isSameItem(line.item, item))?.amount;
    const field = flow.quantities[index];
    const row = (
      <li key={index} data-refund-part="line" data-refused={reason && ""}>
        <ItemPreview name={describeItem(item, wording)} image={item?.image}>
          {isMany && amount && <bdi data-refund-part="detail">{amount}</bdi>}
          {isMany && reason && <span data-refund-part="detail">{reason}</span>}
        </ItemPreview>
        {field && <QuantityInput field={field} wording={wording} />}
      </li>
    );
    // A line with a field stays put, or it would lose focus under the buyer's hands.
    return { row, isApart: isMany && !!reason && !field };
  });
  const kept = rows.filter(({ isApart }) => !isApart).map(({ row }) => row);
  const apart = rows.filter(({ isApart }) => isApart).map(({ row }) => row);

  return (
    <>
      {text?.warnings.map((warning) => (
        <p key={warning} data-refund-part="warning" role="alert">
          {warning}
        </p>
      ))}
      {kept.length > 0 && <Lines heading={apart.length ? words.canBeReturned : undefined} rows={kept} />}
      {apart.length > 0 && <Lines heading={words.cannotBeReturned} rows={apart} />}

      <div data-refund-part="outcome" aria-live="polite">
        {text && !isRefused && (
          <dl data-refund-part="figures">
            <Figure part="total" label={words.youReceive} values={text.totals} />
            <Figure part="figure" label={words.listedRefund} values={text.listed} />
            <Figure part="figure" label={words.networkFee} values={text.fees} />
          </dl>
        )}
        {isRefused && !isMany && <p data-refund-part="warning">{text.refused[0]?.reason}</p>}
        {notice && <p data-refund-part="notice">{notice}</p>}
      </div>

      {!isRefused && !isBarred && (
        <>
          <NextSteps heading={words.whatHappensNext} steps={text?.next ?? describeNextSteps(wording)} />
          <p data-refund-part="lead">{words.irreversible}</p>
        </>
      )}
      {!isRefused && !!text?.warnings.length && (
        <label data-refund-part="acknowledge">
          <input
            type="checkbox"
            data-refund-part="checkbox"
            checked={flow.acknowledged}
            onChange={(event) => flow.setAcknowledged(event.target.checked)}
          />
          {words.acknowledge}
        </label>
      )}
    </>
  );
}

function Lines({ heading, rows }: { heading: string | undefined; rows: ReactElement[] }): ReactElement {
  return (
    <div data-refund-part="section">
      {heading && <p data-refund-part="heading">{heading}</p>}
      <ul data-refund-part="lines">{rows}</ul>
    </div>
  );
}

function Figure({ part, label, values }: { part: string; label: string; values: string[] }): ReactElement | null {
  if (!values.length) return null;
  return (
    <div data-refund-part={part}>
      <dt data-refund-part="term">{label}</dt>
      {values.map((value, index) => (
        <dd key={index} data-refund-part="value">
          <bdi>{value}</bdi>
        </dd>
      ))}
    </div>
  );
}

/** By value, since items written inline are new objects on every render. */
function isSameItem(a: RefundLine["item"], b: RefundLine["item"] | undefined): boolean {
  return a?.chainId === b?.chainId && a?.contract === b?.contract && a?.tokenId === b?.tokenId;
}
