import { useEffect, useMemo } from "react";
import { assembleStore, type StoreControls } from "../store/store.js";
import type { RefundStore } from "../store/types.js";
import { Watcher } from "../store/watcher.js";
import type { RefundSettings } from "./context.js";
import { type RefundView, useWatched } from "./use-view.js";

/** A store with no account and no returns. It runs while any part uses it. */
interface Visitor extends StoreControls {
  users: number;
}

const visitors = new WeakMap<RefundStore, Visitor>();

/**
 * The terms of a new purchase. An account that has bought a divisible item before has a window, a quote and returns of
 * its own, which say nothing of the next lot: the item is then read again, as a visitor sees it.
 */
export function useBuyersView(own: RefundView): RefundView {
  const visitor = isAboutEarlierLot(own) ? visitorOf(own.settings) : undefined;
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

function isAboutEarlierLot({ watcher, result: { state } }: RefundView): boolean {
  const facts = watcher instanceof Watcher && watcher.entry.account && watcher.entry.facts;
  if (!state || !facts) return false;
  if (facts.returnable) return true;
  // What is left are a single token, and a lot of which nothing is held.
  if (facts.isHolder || facts.absent) return false;
  if (facts.personal) return !!facts.window?.deadline || state.status !== "open";
  return state.status === "pending" && facts.window?.status === "open";
}

function visitorOf({ store, source }: RefundSettings): Visitor {
  if (!visitors.has(store!)) visitors.set(store!, { ...assembleStore({ source: source!, storage: null }), users: 0 });
  return visitors.get(store!)!;
}
