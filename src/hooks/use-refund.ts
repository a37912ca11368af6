import { useMemo } from "react";
import { describeRefund, type RefundText } from "../copy/describe.js";
import { blockerOf } from "../state/select.js";
import type { RefundOutlook } from "../state/source.js";
import type { RefundItem, RefundSale } from "../state/types.js";
import type { RefundResult } from "../store/types.js";
import { isChecking, useCheck } from "./use-check.js";
import { useView } from "./use-view.js";

export interface UseRefundOptions {
  /** Dry-runs a return, which confirms or corrects the terms and which a button needs. Default: true. */
  check?: boolean;
  /** Gives the terms that a buyer would get. Default: the account's own. */
  sale?: RefundSale;
}

export type UseRefundResult = RefundResult & {
  /** The components' own words, in the provider's language. For a countdown that ticks, see `useCountdown`. */
  text: RefundText;
};

/**
 * One item's state and words. With no item, those of the RefundRoot around it.
 *
 * @example
 * const { status, state, text } = useRefund(item);
 * if (status === "open") console.log(state.eligibility, text.badge.label);
 */
export function useRefund(item?: RefundItem, { check = true, sale }: UseRefundOptions = {}): UseRefundResult {
  const view = useView({ item, sale });
  useCheck(view, check);
  return { ...view.result, text: describeRefund(view.state, view.wording) };
}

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
