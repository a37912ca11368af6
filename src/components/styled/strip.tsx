import { forwardRef } from "react";
import { ReturnStatus } from "../../parts.js";
import { type AsChildProps, type OwnedProps, usePartProps } from "./styled.js";

export interface RefundStatusStripProps extends OwnedProps<"div">, AsChildProps, ReturnStatus.Handlers {}

/**
 * Follows a return like a parcel: submitted, confirmed, completed, or why not.
 *
 * @example
 * <RefundStatusStrip item={item} onDismiss={removeRow} />
 */
export const RefundStatusStrip = forwardRef<HTMLDivElement, RefundStatusStripProps>(
  function RefundStatusStrip(props, ref) {
    return <ReturnStatus.Root {...usePartProps("refund-part refund-strip", props)} ref={ref} />;
  },
);
