import { useMemo } from "react";
import type { RefundCollection } from "../../state/history.js";
import type { RefundItem } from "../../state/types.js";
import type { RefundReturn } from "../../store/types.js";
import { useRefundStore } from "../context.js";
import { useReturns } from "../use-account.js";
import { useRefunds } from "../use-refunds.js";
import { type Searcher, type SearchState, useSearch } from "./use-search.js";

export interface UseOwnedItemsResult extends SearchState {
  /** In the order found. An item that is being returned stays until the ending has been dismissed. */
  items: RefundItem[];
}

/** What one search has shown so far. */
interface Memory {
  since: number;
  /** By key, so that an item keeps its place and its object. */
  seen: Map<string, RefundItem>;
  returning: Set<string>;
  items: RefundItem[];
}

const createMemory = (): Memory => ({ since: Date.now(), seen: new Map(), returning: new Set(), items: [] });

const itemSearcher: Searcher<RefundItem> = {
  pollEvery: 12_000,
  keyOf: (store, item) => store.key(item),
  async search(store, collections, options) {
    const { items, ...result } = await store.findItems(collections, options);
    return { ...result, found: items };
  },
};

/**
 * All that the connected account holds in these collections. Items show as they are found, and the list follows
 * purchases and transfers.
 *
 * @example
 * const { items, status, findMore } = useOwnedItems([{ chainId: 1, contract }]);
 */
export function useOwnedItems(collections: readonly RefundCollection[]): UseOwnedItemsResult {
  const store = useRefundStore();
  const { found, searchKey, ...search } = useSearch(collections, itemSearcher);
  const returns = useReturns();
  // Each search starts with a new one.
  const memory = useMemo(createMemory, [store, searchKey]);

  const held = useMemo(() => {
    const entries = found.map((item) => [store.key(item), item] as const);
    for (const [key, item] of entries) {
      const seen = memory.seen.get(key);
      if (!seen || seen.name !== item.name || seen.image !== item.image) memory.seen.set(key, item);
    }
    return new Set(entries.map(([key]) => key));
  }, [store, memory, found]);

  useMemo(() => {
    const contractOf = ({ chainId, contract }: RefundItem): string => store.key({ chainId, contract });
    const contracts = new Set(Array.isArray(collections) ? collections.filter(Boolean).map(contractOf) : []);
    // A return can begin and end between two renders, so its start counts too.
    for (const { lines } of returns.filter((each) => needsBuyer(each) || each.startedAt >= memory.since)) {
      for (const { item } of lines.filter((line) => contracts.has(contractOf(line.item)))) {
        const key = store.key(item);
        memory.returning.add(key);
        if (!memory.seen.has(key)) memory.seen.set(key, item);
      }
    }
    // eslint-disable-next-line react-hooks/exhaustive-deps -- other `collections` bring a new `memory`
  }, [store, memory, returns]);

  const gone = [...memory.returning].filter((key) => !held.has(key));
  const results = useRefunds(gone.map((key) => memory.seen.get(key)!));
  const kept = new Set(gone.filter((_, place) => ["pending", "rejected", "loading"].includes(results[place]!.status)));
  const items = [...memory.seen].flatMap(([key, item]) => (held.has(key) || kept.has(key) ? item : []));
  if (items.length !== memory.items.length || items.some((item, place) => item !== memory.items[place]))
    memory.items = items;
  return { ...search, items: memory.items };
}

/** It is under way, or has left an approval standing. */
function needsBuyer({ state }: RefundReturn): boolean {
  return (
    (state.status === "pending" && state.step !== "completed") || ("approvalStands" in state && !!state.approvalStands)
  );
}
