import { forwardRef, isValidElement } from "react";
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
  const { children = <RefundBadge />, open, defaultOpen, onOpenChange, unstyled, ...rest } = props;
  const { item, state, now, sale, outlook, ...popup } = rest;
  const child = isValidElement(children) ? children : elementIn(children);
  // With no subject of its own, it is about its child's.
  const about: PartSubject = item === undefined && state === undefined && child ? (child.props as PartSubject) : props;
  const tooltip = (
    <TermsTooltip.Root
      item={about.item}
      state={about.state}
      now={now ?? about.now}
      sale={sale ?? about.sale}
      outlook={outlook}
      open={open}
      defaultOpen={defaultOpen}
      onOpenChange={onOpenChange}
    >
      <TermsTooltip.Trigger asChild={!!child}>{children}</TermsTooltip.Trigger>
      <TermsTooltip.Content {...popup} className={useClassName("refund-part refund-tooltip", props)} ref={ref} />
    </TermsTooltip.Root>
  );
  return "unstyled" in props ? <RefundRoot unstyled={unstyled}>{tooltip}</RefundRoot> : tooltip;
});
