import type { RefundCollection } from "../../state/history.js";
import type { RefundReturn } from "../../store/types.js";
import { type Searcher, type SearchState, useSearch } from "./use-search.js";

export interface UseReturnHistoryResult extends SearchState {
  /** Newest first. */
  returns: RefundReturn[];
}

const returnSearcher: Searcher<RefundReturn> = {
  pollEvery: 60_000,
  keyOf: (_, { id }) => id,
  async search(store, collections, options) {
    const { returns, ...result } = await store.findReturns(collections, options);
    return { ...result, found: returns };
  },
};

/**
 * The connected account's returns in these collections, from any device.
 *
 * @example
 * const { returns, complete } = useReturnHistory([{ chainId: 1, contract }]);
 */
export function useReturnHistory(collections: readonly RefundCollection[]): UseReturnHistoryResult {
  const { found, searchKey, ...search } = useSearch(collections, returnSearcher);
  return { ...search, returns: found };
}
