import type { RefundOutlook } from "./source.js";
import type { RefundSale, RefundState } from "./types.js";
import { endedByResale } from "./outlook.js";

/** A ready-made state as a dry run with this outcome would have left it. */
export function withOutlook(state: RefundState, outlook: RefundOutlook, sale?: RefundSale | null): RefundState {
  if (state.status !== "open") return state;
  const { resale, pays } = outlook;
  if (sale === "resale" && resale === "ends") return endedByResale();
  return { ...state, resale, check: "checked", ...(pays === false && { holderReason: "seller-cannot-pay" }) };
}
