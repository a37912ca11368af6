import { useSyncExternalStore } from "react";
import { useSettings } from "./context.js";
import { subscribeToNothing } from "./use-chunk.js";

const NO_STORE = { subscribe: subscribeToNothing, account: (): null => null };

/** The provider's account, and whether a wallet has yet to be connected before anything can be signed. */
export function useAccount(): { account: string | null; needsWallet: boolean } {
  const { store = NO_STORE, hasWallet } = useSettings();
  const account = useSyncExternalStore(store.subscribe, store.account, NO_STORE.account);
  return { account, needsWallet: !account || !hasWallet };
}
