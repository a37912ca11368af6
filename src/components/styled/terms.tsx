import { forwardRef } from "react";
import type { OutlookProps } from "../../hooks/context.js";
import { Terms } from "../../parts.js";
import { type AsChildProps, type StyledProps, usePartProps } from "./styled.js";

export interface RefundTermsProps extends StyledProps<"div">, AsChildProps, OutlookProps {}

/**
 * The terms in full sentences, for a checkout. They warn if the contract would not pay.
 *
 * @example
 * <RefundTerms item={item} sale="primary" />
 */
export const RefundTerms = forwardRef<HTMLDivElement, RefundTermsProps>(function RefundTerms(props, ref) {
  return <Terms {...usePartProps("refund-part refund-terms", props)} ref={ref} />;
});
