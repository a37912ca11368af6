import { quoted, RefundError, toRefundError } from "../../state/error.js";
import type { RefundCollection, RefundSearch, RefundSearchOptions, RefundSearchResult } from "../../state/history.js";
import type { RefundSource } from "../../state/source.js";
import type { RefundItem } from "../../state/types.js";

const MOST_COLLECTIONS = 100;
// A server's store may be asked about any number of accounts.
const MOST_CURSORS = 200;

interface ChainResult<Found> extends RefundSearchResult {
  found: Found[];
  cursor?: unknown;
}

interface SearchRequest<Found> extends RefundSearchOptions {
  /** Keeps this kind of search's cursors apart from another's. */
  kind: string;
  account: string;
  onProgress?(found: Found[]): void;
  searchChain(collections: RefundCollection[], search: RefundSearch<Found[]>): Promise<ChainResult<Found>>;
}

/** Where each search stopped. A promise, so that two of the same take turns. */
export type Cursors = Map<string, Promise<unknown>>;

export function collectionKey(source: RefundSource, { chainId, contract }: RefundItem): string {
  return source.key({ chainId, contract });
}

export function checkBudget(budget: unknown): void {
  if (budget === undefined || (typeof budget === "number" && budget >= 1)) return;
  throw new RefundError("invalid-option", `budget ${quoted(budget)} is not a number of calls, 1 or more.`);
}

export function checkCollection(source: RefundSource, collection: RefundCollection): string {
  if (!collection || typeof collection !== "object") {
    throw new RefundError("invalid-item", `${quoted(collection)} is not a collection. Pass { chainId, contract }.`);
  }
  const { fromBlock } = collection;
  if (fromBlock !== undefined && !/^\d{1,15}$/.test(String(fromBlock))) {
    throw new RefundError("invalid-item", `fromBlock ${quoted(fromBlock)} is not a block number.`);
  }
  return collectionKey(source, collection);
}

/** Each collection once, by its key. Throws for a bad one, before anything is asked. */
export function checkCollections(
  source: RefundSource,
  collections: readonly RefundCollection[],
): Map<string, RefundCollection> {
  if (!Array.isArray(collections)) {
    throw new RefundError("invalid-item", "`collections` must be an array of { chainId, contract }.");
  }
  if (collections.length > MOST_COLLECTIONS) {
    const message = `A search takes ${MOST_COLLECTIONS} collections, not ${collections.length}. Search them in parts.`;
    throw new RefundError("limit-exceeded", message);
  }
  const distinct = new Map<string, RefundCollection>();
  for (const collection of collections) {
    const key = checkCollection(source, collection);
    const twin = distinct.get(key);
    if (!twin || Number(collection.fromBlock ?? 0) < Number(twin.fromBlock ?? 0)) distinct.set(key, collection);
  }
  return distinct;
}

/** Searches every chain at once, each from where it last stopped. A chain that fails does so alone. */
export async function searchChains<Found>(
  cursors: Cursors,
  collections: Map<string, RefundCollection>,
  { kind, searchChain, onProgress, ...search }: SearchRequest<Found>,
): Promise<ChainResult<Found>> {
  checkBudget(search.budget);
  const chainIds = [...new Set([...collections.values()].map(({ chainId }) => chainId))];
  const lists: Found[][] = chainIds.map(() => []);

  const results = await Promise.all(
    chainIds.map(async (chainId, place): Promise<RefundSearchResult> => {
      const entries = [...collections].filter(([, collection]) => collection.chainId === chainId);
      const own = entries.map(([, collection]) => collection);
      const key = [kind, search.account, ...entries.map(([name, { fromBlock }]) => `${name}@${fromBlock}`)].join();
      const show = (found: Found[]): void => {
        lists[place] = found;
        onProgress?.(lists.flat());
      };

      const before = Promise.resolve(cursors.get(key));
      const searching = before.then((cursor) => {
        search.signal?.throwIfAborted();
        return searchChain(own, { ...search, cursor, onProgress: show });
      });
      cursors.delete(key);
      cursors.set(
        key,
        searching.then(({ cursor }) => cursor).catch(() => before),
      );
      if (cursors.size > MOST_CURSORS) cursors.delete(cursors.keys().next().value!);

      try {
        const result = await searching;
        if (!Array.isArray(result.found)) {
          throw new RefundError("invalid-option", `The source's search must give { ${kind}, complete }.`);
        }
        lists[place] = result.found;
        return result;
      } catch (cause) {
        search.signal?.throwIfAborted();
        return { complete: false, errors: own.map((collection) => ({ collection, error: toRefundError(cause) })) };
      }
    }),
  );

  const errors = results.flatMap((result) => result.errors ?? []);
  const complete = !errors.length && results.every((result) => result.complete === true);
  return { found: lists.flat(), complete, ...(errors.length > 0 && { errors }) };
}
