import { forwardRef, type ReactElement, type ReactNode } from "react";
import { describeNextSteps } from "../../copy/plan.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { Item, RefundRoot, ReturnAction } from "../../parts.js";
import { isReturned, knownState } from "../../state/select.js";
import { RefundBadge } from "./badge.js";
import { RefundButton, type RefundButtonProps } from "./button.js";
import { CountdownTimer } from "./countdown.js";
import { Preview, Reserved } from "./layout.js";
import { RefundStatusStrip } from "./strip.js";
import { afterContent, type AsChildProps, type OwnedProps, useClassName } from "./styled.js";
import { DeadlineTooltip } from "./tooltip.js";

type ButtonProps = Pick<RefundButtonProps, "onRequest" | "plan" | "note" | "onConfirm">;

export interface RefundPanelProps extends OwnedProps<"section">, AsChildProps, ButtonProps {
  /** Your own actions, such as sell and transfer. They are withheld during a return and after it. Default: none. */
  actions?: ReactNode;
  /** Stands in for the picture, such as `next/image`. Default: the item's `image`. */
  media?: ReactNode;
  /** One row, for a list: it leaves out what happens next. Default: false. */
  compact?: boolean;
}

/**
 * Everything about returning one owned item.
 *
 * @example
 * <RefundPanel item={item} actions={<button>Sell</button>} />
 */
export const RefundPanel = forwardRef<HTMLElement, RefundPanelProps>(function RefundPanel(props, ref) {
  const { item, state, now, unstyled, actions, media, compact, onRequest, plan, note, onConfirm, ...rest } = props;
  const className = useClassName("refund-part refund-panel", props);
  const root = props.asChild ? props : { asChild: true, children: <section>{props.children}</section> };
  return (
    <RefundRoot {...{ item, state, now, unstyled }} sale={null}>
      <Item.Root {...rest} asChild data-refund="panel" data-compact={compact ? "" : undefined} {...{ className, ref }}>
        {({ state }) =>
          afterContent(
            root,
            <>
              <Preview media={media}>
                <div data-refund-part="terms">
                  <DeadlineTooltip>
                    <RefundBadge size={compact ? "sm" : undefined} />
                  </DeadlineTooltip>
                  <CountdownTimer />
                </div>
              </Preview>
              <Body {...{ compact, onRequest, plan, note, onConfirm }} />
              {actions && knownState(state)?.status !== "pending" && !isReturned(state) && (
                <div data-refund-part="actions">{actions}</div>
              )}
              <Item.PolicyLink />
            </>,
          )
        }
      </Item.Root>
    </RefundRoot>
  );
});

function Body({ compact, ...button }: ButtonProps & { compact?: boolean }): ReactElement {
  const steps = describeNextSteps(useRefundCopy());
  return (
    <Reserved part="body" roomFor={compact ? "" : steps.join("\n")}>
      <RefundStatusStrip />
      <ReturnAction.Root>
        {({ kind }) => (
          <>
            {!compact && <ReturnAction.Notice />}
            {!compact && <ReturnAction.NextSteps />}
            <ReturnAction.Payout />
            {/* The strip has a button of its own for that. */}
            {kind !== "claim" && <RefundButton {...button} size={compact ? "sm" : undefined} />}
          </>
        )}
      </ReturnAction.Root>
    </Reserved>
  );
}
