import { forwardRef, type ReactNode } from "react";
import { describeItem, describeNextSteps } from "../copy/plan.js";
import { describeTerms } from "../copy/terms.js";
import { wordsOf } from "../copy/words.js";
import { useView } from "../hooks/use-view.js";
import { RefundBadge } from "./badge.js";
import { RefundButton, type RefundButtonProps } from "./button.js";
import { CountdownTimer } from "./countdown.js";
import { ItemPreview } from "./item-preview.js";
import { NextSteps } from "./next-steps.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { PolicyLink } from "./policy-link.js";
import { Reserved } from "./reserved.js";
import { RefundRoot } from "./root.js";
import { RefundStatusStrip } from "./strip.js";
import { DeadlineTooltip } from "./tooltip.js";

export interface RefundPanelProps
  extends PartProps<"section">, AsChildProps, Pick<RefundButtonProps, "onRequest" | "plan" | "onConfirm"> {
  /** The host's own actions, such as sell and transfer. They are withheld while the item is being returned or gone. */
  actions?: ReactNode;
}

/** Everything about returning one owned item. */
export const RefundPanel = forwardRef<HTMLElement, RefundPanelProps>(function RefundPanel(
  { actions, onRequest, plan, onConfirm, ...props },
  ref,
) {
  const view = useView(props);
  const { state } = view.result;
  const { wording } = view;
  const steps = describeNextSteps(wording);
  const mayReturn = state?.status === "open" && state.isHolder && state.eligibility !== "blocked";
  const hasNothingToReturn = state?.status === "non-refundable" || (state?.status === "open" && !state.isHolder);
  return (
    <RefundRoot item={props.item} state={props.state} now={props.now} unstyled={props.unstyled}>
      {element(
        "section",
        { ...rootProps("panel", view, props), ref },
        <ItemPreview name={describeItem(view.item, wording)} image={view.item?.image}>
          <div data-refund-part="terms">
            <DeadlineTooltip>
              <RefundBadge />
            </DeadlineTooltip>
            <CountdownTimer />
          </div>
        </ItemPreview>,
        <Reserved part="body" roomFor={steps.join("\n")}>
          <RefundStatusStrip />
          {hasNothingToReturn && (
            <p data-refund-part="notice" suppressHydrationWarning>
              {describeTerms(state, wording)[0]}
            </p>
          )}
          {mayReturn && <NextSteps heading={wordsOf(wording).whatHappensNext} steps={steps} />}
          <RefundButton onRequest={onRequest} plan={plan} onConfirm={onConfirm} />
        </Reserved>,
        actions && state?.status !== "pending" && <div data-refund-part="actions">{actions}</div>,
        <PolicyLink item={view.item} wording={wording} />,
      )}
    </RefundRoot>
  );
});
