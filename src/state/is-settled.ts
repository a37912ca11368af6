import { type RefundStateLike, knownState, isRefundable } from "./select.js";

/**
 * Whether the terms are as well known as they will be: read, and checked where there is anything to check.
 * A checkout waits for this. An open window settles only while a check is asked for.
 *
 * @example
 * const canPay = isSettled(refunds.watch(item, { sale: "resale" }).getSnapshot());
 */
export function isSettled(like: RefundStateLike | { status: string; state?: undefined }): boolean {
  const state = knownState(like);
  if (!state) return (typeof like === "object" && "status" in like ? like.status : like) === "unavailable";
  return !isRefundable(state) || (state.check ?? "checking") !== "checking";
}
