import { forwardRef, isValidElement, type ReactElement, type Ref } from "react";
import type { PartSubject } from "../../hooks/context.js";
import { RefundRoot, TermsTooltip } from "../../parts.js";
import { RefundBadge } from "./badge.js";
import { elementIn, type StyledProps, useClassName } from "./styled.js";

export interface DeadlineTooltipProps
  extends
    StyledProps<"div">,
    Pick<TermsTooltip.RootProps, "open" | "defaultOpen" | "onOpenChange">,
    Pick<TermsTooltip.ContentProps, "side" | "align"> {}

/**
 * The terms in full, on hover, focus or tap of its child, by default a badge. Other props go to the popup.
 *
 * @example
 * <DeadlineTooltip item={item} side="bottom">
 *   <RefundBadge />
 * </DeadlineTooltip>
 */
export const DeadlineTooltip = forwardRef<HTMLDivElement, DeadlineTooltipProps>(function DeadlineTooltip(props, ref) {
  const { children = <RefundBadge />, open, defaultOpen, onOpenChange, item, state, now, sale, ...popup } = props;
  const trigger = isValidElement(children) ? children : (elementIn(children) ?? <span>{children}</span>);
  // With no subject of its own, it is about its child's.
  const about = item === undefined && state === undefined ? (trigger.props as PartSubject) : props;
  const tooltip = (
    <TermsTooltip.Root
      trigger={trigger}
      item={about.item}
      state={about.state}
      now={now ?? about.now}
      sale={sale ?? about.sale}
      open={open}
      defaultOpen={defaultOpen}
      onOpenChange={onOpenChange}
    >
      <Popup {...popup} forwarded={ref} />
    </TermsTooltip.Root>
  );
  return "unstyled" in props ? <RefundRoot unstyled={props.unstyled}>{tooltip}</RefundRoot> : tooltip;
});

/** Apart, so that a closed tooltip does none of this. `unstyled` reaches it through the RefundRoot. */
function Popup({
  unstyled,
  forwarded,
  ...props
}: StyledProps<"div"> & { forwarded: Ref<HTMLDivElement> }): ReactElement {
  return (
    <TermsTooltip.Content {...props} className={useClassName("refund-part refund-tooltip", props)} ref={forwarded} />
  );
}
