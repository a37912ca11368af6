import { useEffect, useMemo } from "react";
import type { RefundState } from "../state/types.js";
import type { Cache } from "../store/cache.js";
import type { Entry } from "../store/entry.js";
import { assembleStore, type StoreControls } from "../store/store.js";
import { Watcher } from "../store/watcher.js";
import { type RefundView, useWatched } from "./use-view.js";

/** A store with no account and no returns. It runs while any part uses it. */
interface Visitor extends StoreControls {
  users: number;
}

const visitors = new WeakMap<Cache, Visitor>();

/**
 * The terms of a new purchase. An account that has bought a divisible item before has a window, a quote and returns of
 * its own, which say nothing of the next lot: the item is then read again, as a visitor sees it.
 */
export function useBuyersView(own: RefundView): RefundView {
  const { watcher, result } = own;
  const visitor =
    watcher instanceof Watcher && isAboutEarlierLot(watcher.entry, result.state) ? visitorOf(watcher.cache) : undefined;
  useEffect(() => {
    if (!visitor) return;
    visitor.users++;
    visitor.start();
    return () => void (--visitor.users || visitor.store.destroy());
  }, [visitor]);
  const store = visitor?.store;
  const settings = useMemo(() => (store ? { ...own.settings, store } : own.settings), [own.settings, store]);
  return useWatched(store ? { ...own, store, settings, watcher: store.watch(own.item!) } : own);
}

function isAboutEarlierLot({ account, facts }: Entry, state: RefundState | undefined): boolean {
  if (!account || !facts || !state) return false;
  if (facts.returnable) return true;
  // What is left are a single token, and a lot of which nothing is held.
  if (facts.isHolder || facts.absent) return false;
  if (facts.personal) return !!facts.window?.deadline || state.status !== "open";
  return state.status === "pending" && facts.window?.status === "open";
}

function visitorOf(cache: Cache): Visitor {
  const { source } = cache.session;
  if (!visitors.has(cache)) visitors.set(cache, { ...assembleStore({ source, storage: null }), users: 0 });
  return visitors.get(cache)!;
}
