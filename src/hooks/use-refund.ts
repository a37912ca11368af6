import { describeRefund, type RefundText } from "../copy/describe.js";
import type { RefundItem, RefundSale } from "../state/types.js";
import type { RefundResult } from "../store/types.js";
import { useCheck } from "./use-check.js";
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
