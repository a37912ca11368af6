import type { Cache } from "./cache.js";
import { assembleStore } from "./store.js";
import type { RefundStore } from "./types.js";

/** A store's twin with no account and no returns. */
export interface AnonymousStore {
  store: RefundStore;
  /** It runs while anything holds it. Returns the way to let go. */
  hold(): () => void;
}

const anonymousStores = new WeakMap<Cache, AnonymousStore>();

export function anonymousStoreOf(cache: Cache): AnonymousStore {
  if (!anonymousStores.has(cache)) anonymousStores.set(cache, createAnonymousStore(cache));
  return anonymousStores.get(cache)!;
}

function createAnonymousStore(cache: Cache): AnonymousStore {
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
