import { useMemo } from "react";
import { blockerOf } from "../state/select.js";
import type { RefundOutlook } from "../state/source.js";
import type { RefundItem } from "../state/types.js";
import { isChecking, useCheck } from "./use-check.js";
import { useView } from "./use-view.js";

/**
 * Whether the right to return would pass to a buyer, and whether the contract would pay. Nothing while that is checked.
 *
 * @example
 * const isFinalForBuyer = useRefundOutlook(item)?.resale === "ends";
 */
export function useRefundOutlook(item?: RefundItem): RefundOutlook | undefined {
  const resold = useView({ item, sale: "resale" });
  const { state } = useView({ item }).result;
  useCheck(resold, true, { button: false });
  const resale = resold.result.state?.resale ?? "unknown";
  const isUnpaid = state && (blockerOf(state) ?? state.holderReason) === "seller-cannot-pay";
  const pays = isUnpaid ? false : state?.payout && true;
  const outlook = useMemo(() => (pays === undefined ? { resale } : { resale, pays }), [resale, pays]);
  return isChecking(resold) ? undefined : outlook;
}
