import { useSyncExternalStore } from "react";
import type { RefundReturn } from "../store/types.js";
import { useRefundStore, useSettings } from "./context.js";
import { subscribeToNothing } from "./react-utils.js";

const NO_STORE = { subscribe: subscribeToNothing, account: (): null => null };

/** The provider's account, and whether a wallet has yet to be connected before anything can be signed. */
export function useAccount(): { account: string | null; needsWallet: boolean } {
  const { store = NO_STORE, hasWallet } = useSettings();
  const account = useSyncExternalStore(store.subscribe, store.account, NO_STORE.account);
  return { account, needsWallet: !account || !hasWallet };
}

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
