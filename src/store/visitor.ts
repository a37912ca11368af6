import type { Cache } from "./cache.js";
import { assembleStore } from "./store.js";
import type { RefundStore } from "./types.js";

/** A store's twin with no account and no returns. */
export interface Visitor {
  store: RefundStore;
  /** It runs while anything holds it. Returns the way to let go. */
  hold(): () => void;
}

const visitors = new WeakMap<Cache, Visitor>();

export function visitorOf(cache: Cache): Visitor {
  if (!visitors.has(cache)) visitors.set(cache, createVisitor(cache));
  return visitors.get(cache)!;
}

function createVisitor(cache: Cache): Visitor {
  const { session, initialData } = cache;
  const { store, handle, hydrate, start } = assembleStore({ source: session.source, storage: null });
  handle({ onEvent: (event) => session.emit(event) });
  if (initialData && !initialData.account) hydrate(initialData);
  let holders = 0;
  return {
    store,
    hold() {
      holders++;
      start();
      cache.twin = store;
      return () => {
        if (--holders) return;
        cache.twin = undefined;
        store.destroy();
      };
    },
  };
}
