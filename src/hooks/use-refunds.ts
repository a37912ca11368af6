import { useMemo, useRef, useSyncExternalStore } from "react";
import type { RefundItem } from "../state/types.js";
import type { RefundResult, RefundWatcher } from "../store/types.js";
import { useRefundStore } from "./context.js";

/** A result for each item, in order, to filter and sort by. It runs no dry runs, and keeps its identity until one changes. */
export function useRefunds(items: readonly RefundItem[]): RefundResult[] {
  const store = useRefundStore();
  const wanted = useMemo(() => items.map((item) => store.watch(item)), [store, items]);
  // A list written inline is new on every render, but its watchers are not.
  const kept = useRef(wanted);
  if (!haveSameMembers(kept.current, wanted)) kept.current = wanted;
  const watchers = kept.current;
  const list = useMemo(() => watchList(watchers), [watchers]);
  return useSyncExternalStore(list.subscribe, list.getSnapshot, list.getServerSnapshot);
}

interface ListWatcher {
  subscribe: (onChange: () => void) => () => void;
  getSnapshot: () => RefundResult[];
  getServerSnapshot: () => RefundResult[];
}

function watchList(watchers: RefundWatcher[]): ListWatcher {
  let results: RefundResult[] | undefined;
  let serverResults: RefundResult[] | undefined;
  const gather = (): RefundResult[] => {
    const fresh = watchers.map((watcher) => watcher.getSnapshot());
    return (results = results && haveSameMembers(results, fresh) ? results : fresh);
  };
  return {
    subscribe(onChange) {
      let isQueued = false;
      // One reading changes every item in turn: gathering after each would be quadratic.
      const changed = (): void => {
        if (isQueued) return;
        isQueued = true;
        queueMicrotask(() => {
          isQueued = false;
          gather();
          onChange();
        });
      };
      const stops = watchers.map((watcher) => watcher.subscribe(changed));
      gather();
      return () => stops.forEach((stop) => stop());
    },
    getSnapshot: () => results ?? gather(),
    getServerSnapshot: () => (serverResults ??= watchers.map((watcher) => watcher.getServerSnapshot())),
  };
}

function haveSameMembers<T>(a: T[], b: T[]): boolean {
  return a === b || (a.length === b.length && a.every((member, index) => member === b[index]));
}
