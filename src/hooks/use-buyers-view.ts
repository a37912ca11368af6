import { useEffect, useMemo } from "react";
import type { RefundState } from "../state/types.js";
import type { Entry } from "../store/entry.js";
import { anonymousStoreOf } from "../store/anonymous-store.js";
import { Watcher } from "../store/watcher.js";
import { type RefundView, useWatched } from "./use-view.js";

/**
 * The terms of a new purchase. An account that has bought a divisible item before has a window, a quote and returns of
 * its own, which say nothing of the next lot: the item is then read again, as a visitor sees it.
 */
export function useBuyersView(own: RefundView): RefundView {
  const { watcher, result } = own;
  const visitor =
    watcher instanceof Watcher && isAboutEarlierLot(watcher.entry, result.state)
      ? anonymousStoreOf(watcher.cache)
      : undefined;
  useEffect(() => visitor?.hold(), [visitor]);
  const store = visitor?.store;
  const settings = useMemo(() => (store ? { ...own.settings, store } : own.settings), [own.settings, store]);
  return useWatched(store ? { ...own, store, settings, watcher: store.watch(own.item!) } : own);
}

function isAboutEarlierLot({ account, facts, item }: Entry, state: RefundState | undefined): boolean {
  if (!account || !facts || !state) return false;
  if (facts.returnable) return true;
  // Fungible tokens may have been a gift, with nothing returnable.
  if (facts.isHolder) return item.tokenId === undefined;
  if (facts.absent) return false;
  if (facts.personal) return !!facts.window?.deadline || state.status !== "open";
  return state.status === "pending" && !!facts.window && !facts.used;
}
