import { cva } from "class-variance-authority";
import { forwardRef } from "react";
import { Badge } from "../../parts.js";
import { type AsChildProps, SIZES, type StyledProps, usePartProps } from "./styled.js";

const badge = cva("refund-part refund-badge", {
  variants: {
    size: SIZES,
    variant: { solid: "", subtle: "refund-badge-subtle" },
  },
});

export interface RefundBadgeProps extends StyledProps<"span">, AsChildProps {
  /** Default: `md`. */
  size?: "sm" | "md" | "lg";
  /** `subtle` is for resale listings. Default: `solid`. */
  variant?: "solid" | "subtle";
}

/**
 * The refund terms at a glance. It needs no wallet.
 *
 * @example
 * <RefundBadge item={item} size="sm" />
 */
export const RefundBadge = forwardRef<HTMLSpanElement, RefundBadgeProps>(function RefundBadge(props, ref) {
  return <Badge {...usePartProps(badge({ size: props.size, variant: props.variant }), props)} ref={ref} />;
});
