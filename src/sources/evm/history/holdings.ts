import type { Address, RpcLog } from "viem";
import { BALANCE_OF_ID, OWNER } from "../dialects/token-views.js";
import { encodeCall } from "../rpc/call.js";
import { movementsIn } from "../rpc/logs.js";
import type { Collection } from "./read-collections.js";
import { scan, type Scan } from "./scan.js";
import type { Search } from "./search.js";
import { transfersFilter } from "./transfers.js";
import { type LogCursor, walkLogs } from "./walk-logs.js";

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

export function createTokenCursor(): TokenCursor {
  return { ids: new Map(), nextIds: new Map(), logs: {} };
}

export function ownershipScan({ address, standard }: Collection, account: Address, ids: Scan["ids"]): Scan {
  return standard === "erc721"
    ? { target: address, data: encodeCall(OWNER.signature, [0n]), keep: BigInt(account), ids }
    : { target: address, data: encodeCall(BALANCE_OF_ID.signature, [account, 0n]), ids };
}

/** The ids that the contracts themselves confirm at the search's block. A log or a list only suggests one. */
export class Holdings {
  /** The balance of an id that the account once received could not be read. */
  hasDoubts = false;
  readonly #search: TokenSearch;
  readonly #collections: Collection[];
  readonly #cursor: TokenCursor;
  readonly #held = new Map<Collection, Set<bigint>>();

  constructor(search: TokenSearch, collections: Collection[], cursor: TokenCursor) {
    this.#search = search;
    this.#collections = collections;
    this.#cursor = cursor;
  }

  countOf(collection: Collection): number {
    return this.#held.get(collection)?.size ?? 0;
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
      this.#collections.map((collection, place) => ownershipScan(collection, this.#search.account, asked[place]!)),
    );
    this.#collections.forEach(({ address, standard }, place) => {
      if (standard === "erc1155" && results[place]!.failures) this.hasDoubts = true;
      else for (const id of asked[place]!) this.#cursor.ids.get(address)!.delete(id);
    });
    this.add(this.#collections.map((collection, place) => [collection, results[place]!.kept]));
  }

  add(found: [Collection, bigint[]][]): void {
    const changes = found.flatMap(([collection, ids]): [Collection, bigint[]][] => {
      if (!ids.length) return [];
      this.note(collection.address, ids);
      const held = new Set([...(this.#held.get(collection) ?? []), ...ids]);
      this.#held.set(collection, held);
      return [[collection, [...held].sort((a, b) => (a < b ? -1 : 1))]];
    });
    if (changes.length) this.#search.onHeld(changes);
  }
}
