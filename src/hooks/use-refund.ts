import { describeRefund, type RefundText } from "../copy/describe.js";
import type { RefundItem } from "../state/types.js";
import type { RefundResult } from "../store/types.js";
import { useDryRun } from "./use-dry-run.js";
import { useView } from "./use-view.js";

export interface UseRefundOptions {
  /** Dry-run the holder's return, which a button needs and a badge does not. Default: true. */
  check?: boolean;
}

export type UseRefundResult = RefundResult & {
  /** The components' own words, in the provider's language. For a countdown that ticks, see `useCountdown`. */
  text: RefundText;
};

/** One item's state. With no item, that of the RefundRoot around it. */
export function useRefund(item?: RefundItem, { check = true }: UseRefundOptions = {}): UseRefundResult {
  const view = useView({ item });
  useDryRun(view, check);
  return { ...view.result, text: describeRefund(view.state, view.wording) };
}
