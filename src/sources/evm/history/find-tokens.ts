// Which ids an account holds, of ERC-721 and ERC-1155 collections.

import type { Address, RpcLog } from "viem";
import type { RefundCollection } from "../../../state/history.js";
import type { Chain } from "../chain.js";
import { encodeCall } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import { contractOf } from "../rpc/values.js";
import { holdingScan, IDS_PER_CALL, LISTED_PER_CALL, scan, type Scan, scanOnce, type ScanResult } from "./scan.js";
import { type Collection, type Search, TOKEN_OF_OWNER } from "./search.js";
import { transfersFilter } from "./transfers.js";
import { hasSeenAll, type LogCursor, walkLogs } from "./walk-logs.js";

export interface TokenSearch extends Search {
  account: Address;
  /** Takes all that the account is now known to hold of these collections. */
  onHeld(changes: [Collection, bigint[]][]): void;
}

/** What the searches so far have learnt of the collections of one standard. */
export interface TokenCursor {
  /** Ids that the account may hold. Each search confirms them anew, and drops the rest. */
  ids: Map<Address, Set<bigint>>;
  /** The next id to ask the owner of. `Infinity` once the ids have run out. */
  nextIds: Map<Address, number>;
  logs: LogCursor;
  /** The collections that `logs` is for. */
  logged?: string;
  wasComplete?: boolean;
}

const MOST_ENUMERATED = 100_000;
// A lock of Unlock Protocol lists expired keys too, which its balance leaves out.
const ENUMERATED_BEYOND_BALANCE = 32;
const MOST_IDS_PER_WAVE = 8 * IDS_PER_CALL;
/** Most editions have small ids, which one call shows long before the logs do. */
const FIRST_EDITIONS = { first: 0n, count: 128 };
/** Enough for the usual collection of 10,000. */
const GUESSED_NFTS = { first: 0n, count: 2 * IDS_PER_CALL };

export function createTokenCursor(): TokenCursor {
  return { ids: new Map(), nextIds: new Map(), logs: {} };
}

/** Too many to confirm in one call, so that a new guess costs less. */
export function knowsManyIds({ ids }: TokenCursor): boolean {
  return [...ids.values()].some(({ size }) => size > LISTED_PER_CALL);
}

/**
 * Takes each collection for an ERC-721 whose ids count up, so it need not wait to learn what they are. It gives the
 * account's ids wherever they made up its whole balance. It is only a shortcut, so a fault gives none.
 */
export async function guessNfts(
  { client }: Chain,
  collections: readonly RefundCollection[],
  account: Address,
): Promise<Map<Address, bigint[]>> {
  const scans = collections.map((collection): Scan => {
    const nft = { address: contractOf(collection), standard: "erc721" } as const;
    return { ...holdingScan(nft, account, GUESSED_NFTS), keep: "owned-if-unlisted" };
  });
  const results = await scanOnce(client, scans, "latest").catch(() => []);
  return new Map(
    results.flatMap(({ kept, balance }, place) =>
      BigInt(kept.length) === balance ? [[scans[place]!.target, kept]] : [],
    ),
  );
}

/** By the guess, by enumeration, by asking who owns each id, and then by logs. True once every balance is met. */
export async function findNfts(
  search: TokenSearch,
  nfts: Collection[],
  cursor: TokenCursor,
  guessed?: Map<Address, bigint[]>,
): Promise<boolean> {
  const { account, budget } = search;
  const holdings = new Holdings(search, nfts, cursor);
  const short = (): Collection[] => nfts.filter((nft) => holdings.isShort(nft));
  for (const nft of nfts) {
    const kept = nft.isEnumerable ? undefined : guessed?.get(nft.address);
    if (!kept) continue;
    cursor.ids.delete(nft.address);
    holdings.add([nft], [{ kept, balance: BigInt(kept.length) }]);
  }

  const enumerable = nfts.filter(({ isEnumerable }) => isEnumerable);
  const data = encodeCall(TOKEN_OF_OWNER.signature, [account, 0n]);
  const lists = await scan(
    search,
    enumerable.map(({ address, balance }) => {
      const count = Math.min(Number(balance), MOST_ENUMERATED) + ENUMERATED_BEYOND_BALANCE;
      return { target: address, data, keep: "answers", ids: { first: 0n, count } };
    }),
  );
  enumerable.forEach(({ address }, place) => holdings.note(address, lists[place]!.kept));
  await holdings.confirm();

  const transfers = holdings.transfers();
  const readMoreLogs = async (): Promise<boolean> => {
    const { done, value } = await transfers.next();
    if (!done) await holdings.confirm(value);
    return !done;
  };
  // What is new since a complete search is in the newest logs, if the node gives any.
  if (cursor.wasComplete && short().length) {
    cursor.nextIds.clear();
    await readMoreLogs();
  }
  cursor.wasComplete = false;

  // Half, so that the logs get their turn where a collection is vast.
  const reserve = budget.requests / 2;
  const unscanned = (): Collection[] => short().filter(({ address }) => cursor.nextIds.get(address) !== Infinity);
  while (unscanned().length) {
    await scanOwners(search, unscanned(), cursor, holdings, budget.requests - reserve);
    if (budget.requests <= reserve) break;
  }
  while (short().length && (await readMoreLogs()));
  return (cursor.wasComplete = !short().length);
}

/** ERC-1155 has no count of an account's ids, so only all of the logs prove that none is missing. */
export async function findEditions(search: TokenSearch, editions: Collection[], cursor: TokenCursor): Promise<boolean> {
  const holdings = new Holdings(search, editions, cursor);
  if (cursor.logs.newest === undefined) {
    const guesses = await scan(
      search,
      editions.map((edition) => holdingScan(edition, search.account, FIRST_EDITIONS)),
    );
    holdings.add(editions, guesses);
  }
  await holdings.confirm();
  for await (const logs of holdings.transfers()) await holdings.confirm(logs);
  return hasSeenAll(cursor.logs, search) && !holdings.hasDoubts;
}

/** Asks about the next ids of each collection: first as many as it seems to have, then twice as many each time. */
async function scanOwners(
  search: TokenSearch,
  nfts: Collection[],
  { nextIds }: TokenCursor,
  holdings: Holdings,
  requests: number,
): Promise<void> {
  const most = Math.min(MOST_IDS_PER_WAVE, Math.ceil((Math.max(requests, 1) * IDS_PER_CALL) / nfts.length));
  const ranges = nfts.map(({ address, idLimit }) => {
    const next = nextIds.get(address) ?? 0;
    return { first: BigInt(next), count: Math.min(next ? Math.max(next, IDS_PER_CALL) : idLimit, most) };
  });
  const results = await scan(
    search,
    nfts.map((nft, place) => holdingScan(nft, search.account, ranges[place]!)),
  );
  nfts.forEach(({ address }, place) => {
    const { first, count } = ranges[place]!;
    nextIds.set(address, results[place]!.isOver ? Infinity : Number(first) + count);
  });
  holdings.add(nfts, results);
}

/** The ids that the contracts themselves confirm at the search's block. A log or a list only suggests one. */
class Holdings {
  /** The balance of an id that the account once received could not be read. */
  hasDoubts = false;
  readonly #search: TokenSearch;
  readonly #collections: Collection[];
  readonly #cursor: TokenCursor;
  readonly #held = new Map<Collection, Set<bigint>>();
  /** At the block that confirmed the ids. */
  readonly #balances = new Map<Collection, bigint>();

  constructor(search: TokenSearch, collections: Collection[], cursor: TokenCursor) {
    this.#search = search;
    this.#collections = collections;
    this.#cursor = cursor;
  }

  isShort(nft: Collection): boolean {
    return (this.#held.get(nft)?.size ?? 0) < (this.#balances.get(nft) ?? nft.balance!);
  }

  transfers(): AsyncGenerator<RpcLog[]> {
    const collections = this.#collections;
    // A collection that failed last time was left out of that search.
    const logged = collections.map(({ address }) => address).join();
    if (this.#cursor.logged !== logged) Object.assign(this.#cursor, { logged, logs: {} });
    return walkLogs(this.#search, collections, [transfersFilter(collections, this.#search.account)], this.#cursor.logs);
  }

  note(address: Address, ids: readonly bigint[]): void {
    const known = this.#cursor.ids.get(address) ?? new Set();
    for (const id of ids) known.add(id);
    this.#cursor.ids.set(address, known);
  }

  /** Asks about every id that is noted or in these logs, and not yet confirmed. */
  async confirm(logs: readonly RpcLog[] = []): Promise<void> {
    for (const { token, id } of movementsIn(logs)) if (id !== undefined) this.note(token, [id]);
    const asked = this.#collections.map((collection) =>
      [...(this.#cursor.ids.get(collection.address) ?? [])].filter((id) => !this.#held.get(collection)?.has(id)),
    );
    const results = await scan(
      this.#search,
      this.#collections.map((collection, place) => holdingScan(collection, this.#search.account, asked[place]!)),
    );
    this.#collections.forEach(({ address, standard }, place) => {
      if (standard === "erc1155" && results[place]!.failures) this.hasDoubts = true;
      else for (const id of asked[place]!) this.#cursor.ids.get(address)!.delete(id);
    });
    this.add(this.#collections, results);
  }

  add(collections: Collection[], results: Pick<ScanResult, "kept" | "balance">[]): void {
    const changes = collections.flatMap((collection, place): [Collection, bigint[]][] => {
      const { kept: ids, balance } = results[place]!;
      if (balance !== undefined) this.#balances.set(collection, balance);
      if (!ids.length) return [];
      this.note(collection.address, ids);
      const held = new Set([...(this.#held.get(collection) ?? []), ...ids]);
      this.#held.set(collection, held);
      return [[collection, [...held].sort((a, b) => (a < b ? -1 : 1))]];
    });
    if (changes.length) this.#search.onHeld(changes);
  }
}
