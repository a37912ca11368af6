import { useSyncExternalStore } from "react";
import type { RefundReturn } from "../store/types.js";
import { useRefundStore } from "./context.js";

const NONE: RefundReturn[] = [];

/**
 * The connected account's returns on this device, newest first. They outlast the items.
 *
 * @example
 * const underWay = useReturns().filter(({ state }) => state.status === "pending" && state.step !== "completed");
 */
export function useReturns(): RefundReturn[] {
  const store = useRefundStore();
  return useSyncExternalStore(store.subscribe, store.returns, () => NONE);
}
