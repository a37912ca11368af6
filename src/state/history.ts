import type { RefundError } from "./error.js";
import type { RefundAmount, RefundItem, RefundLine } from "./types.js";

/** A contract to search. */
export interface RefundCollection {
  chainId: number;
  contract: string;
  /** No search looks at older blocks. Give the block in which the contract was deployed, if you know it. */
  fromBlock?: bigint | number;
  /** Names the items that are found, as in "Dune #4". Default: the contract's own name, where it has one. */
  name?: string;
}

export interface RefundSearchOptions {
  /** About how many calls the node may be asked for. Default: 200. */
  budget?: number;
  /** Stops the search at its next call. */
  signal?: AbortSignal;
}

/** What a source is told for one search. */
export interface RefundSearch<Found> extends RefundSearchOptions {
  account: string;
  /** What the last search of the same collections and account gave, so that this one can go on from there. */
  cursor?: unknown;
  /** Takes all that has been found so far. */
  onProgress?(found: Found): void;
}

export interface RefundSearchResult {
  /** Nothing is missing. If false, search again to go on. */
  complete: boolean;
  /** The collections that could not be searched. */
  errors?: { collection: RefundCollection; error: RefundError }[];
}

export interface RefundFoundItems extends RefundSearchResult {
  items: RefundItem[];
}

/** A return as the chain shows it. */
export interface RefundChainReturn {
  /** The same whoever asks, and for every spelling of the hash: count a return once by it. */
  id: string;
  account: string;
  chainId: number;
  transaction: string;
  lines: RefundLine[];
  /** Left out where the node cannot show the payment. */
  paid?: RefundAmount;
  /** The network fee, where the account paid it for this return alone. */
  fee?: RefundAmount;
  /** The refund was asked for, and has yet to be claimed. */
  waiting?: boolean;
  /** The block's time, in milliseconds since 1970. */
  endedAt: number;
  /** Its block can no longer be replaced. */
  final: boolean;
  explorerUrl?: string;
}

export interface RefundFoundChainReturns extends RefundSearchResult {
  returns: RefundChainReturn[];
}

export interface RefundTransactionQuery {
  chainId: number;
  contract: string;
  /** The transaction's hash. */
  transaction: string;
  /** Counts only this account's return. A bundle can carry those of several. */
  account?: string;
}

/** How a contract was read. */
export interface RefundDetection {
  /** The kind of token, such as `"erc721"` or `"nep17"`. */
  token?: string;
  dialect?: string;
  deadlineUnit?: string;
  /** The call that makes a return, such as `"refund(uint256)"`. */
  call?: string;
}

export interface RefundItemDetails {
  /** Left out where the token names none, and the account asked about holds none. */
  holder?: string;
  detected: RefundDetection;
  /** Whether the return would also be paid to a smart account. Left out where that cannot be told. */
  paysSmartAccount?: boolean;
  /** The item's latest return, if the search found one. */
  returned?: RefundChainReturn;
}

export interface RefundSampleOptions extends RefundSearchOptions {
  /** Looks only for a holder of this ERC-1155 id. */
  tokenId?: RefundItem["tokenId"];
  /** Told how many calls the search has made. */
  onProgress?(progress: { calls: number }): void;
}

/** With no `item`, `complete` means that nobody holds a token. */
export interface RefundSample {
  item?: RefundItem;
  holder?: string;
  complete: boolean;
}

/** What a source may tell of an account's items and history. Each search is of valid collections on one chain. */
export interface RefundHistorySource {
  /** All that the account holds. A host with an indexer replaces this one. */
  findItems?(
    collections: readonly RefundCollection[],
    search: RefundSearch<RefundItem[]>,
  ): Promise<RefundFoundItems & { cursor?: unknown }>;
  findReturns?(
    collections: readonly RefundCollection[],
    search: RefundSearch<RefundChainReturn[]>,
  ): Promise<RefundFoundChainReturns & { cursor?: unknown }>;
  /** `null` only on proof that the transaction holds no such return. Throws if that cannot be told. */
  verifyReturn?(query: RefundTransactionQuery): Promise<RefundChainReturn | null>;
  explain?(item: RefundItem, context: { account: string | null }): Promise<RefundItemDetails>;
  /** A token that somebody holds, as lately sold as can be found. */
  findSample?(collection: RefundCollection, options?: RefundSampleOptions): Promise<RefundSample>;
}
