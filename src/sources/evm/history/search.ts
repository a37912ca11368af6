// How every search begins: with the head of the chain, and one look at each collection.

import { type Address, type Hex, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundCollection, RefundSearchOptions, RefundSearchResult } from "../../../state/history.js";
import { DEFAULT_BUDGET } from "../../history.js";
import type { Chain } from "../chain.js";
import { kindOf, unusableContractError } from "../dialects/detect.js";
import { BALANCE, BALANCE_OF_ID, DECIMALS, IS_ERC1155, IS_ERC721, OWNER, SYMBOL } from "../dialects/token-views.js";
import { callViews } from "../lens/call-views.js";
import { createTable } from "../lens/codec.js";
import { viewCall } from "../lens/view-call.js";
import { type Currency, currencyOn, textOf } from "../read/currency.js";
import { contractOf, NOBODY, toAddress } from "../rpc/values.js";
import { readHead, retryingMissingBlocks } from "../transactions/blocks.js";

export interface Search {
  chain: Chain;
  /** As the RPC counts blocks. A search reads this one, so that a balance and the tokens that make it up agree. */
  head: number;
  /** Once it is spent no new step starts. */
  budget: { requests: number };
  signal?: AbortSignal;
  /** Which blocks are final. It is read once, when it is first needed. */
  finality?: Promise<(block: { number: Hex; timestamp: Hex }) => boolean>;
}

/** What one look at a collection shows, whatever its refunds are. */
export interface Collection extends RefundCollection {
  given: RefundCollection;
  address: Address;
  /** Left out for a contract that is no token, and for one whose purchases are kept by an escrow. */
  standard?: "erc721" | "erc1155" | "erc20";
  /** At the latest block, which may be newer than the search's. */
  balance?: bigint;
  supply?: bigint;
  /** It lists at least one token for the account. */
  isEnumerable: boolean;
  /** Its ids seem to end below this. */
  idLimit: number;
  symbol: string;
  /** Where it is an ERC-20. */
  currency?: Currency;
}

const NAME = viewCall("name()", { text: true });
const SUPPLY = viewCall("totalSupply()");
export const TOKEN_OF_OWNER = viewCall("tokenOfOwnerByIndex(address,uint256)", { args: ["account", 0n] });
const VIEWS = [OWNER, BALANCE_OF_ID, IS_ERC721, IS_ERC1155, BALANCE, TOKEN_OF_OWNER, SUPPLY, NAME, SYMBOL, DECIMALS];
/** Which of these exist tells a collection's size, where a supply would leave out what was burned. */
const LANDMARKS = [1, 256, 2_048, 10_240];

const retryingClients = new WeakMap<Chain["client"], Chain["client"]>();

/** A collection that cannot be read fails alone. */
export async function startSearch(
  given: Chain,
  asked: readonly RefundCollection[],
  account: Address,
  { budget = DEFAULT_BUDGET, signal }: RefundSearchOptions = {},
): Promise<{ search: Search; collections: Collection[]; errors: Required<RefundSearchResult>["errors"] }> {
  signal?.throwIfAborted();
  // One for each client, because what a node allows is remembered by client.
  const client = retryingClients.get(given.client) ?? retryingMissingBlocks(given.client);
  retryingClients.set(given.client, client);
  const chain = { ...given, client };
  const [head, results] = await Promise.all([readHead(client), readCollections(chain, asked, account)]);
  return {
    search: { chain, head, budget: { requests: budget - 2 }, signal },
    collections: results.filter((result): result is Collection => !(result instanceof RefundError)),
    errors: results.flatMap((error, place) =>
      error instanceof RefundError ? { collection: asked[place]!, error } : [],
    ),
  };
}

/** Throws if the collection cannot be read. */
export async function startSearchOf(
  chain: Chain,
  asked: RefundCollection,
  options?: RefundSearchOptions,
): Promise<{ search: Search; collection: Collection }> {
  const { search, collections, errors } = await startSearch(chain, [asked], NOBODY, options);
  if (errors[0]) throw errors[0].error;
  return { search, collection: collections[0]! };
}

export function spend({ budget, signal }: Search, requests = 1): void {
  signal?.throwIfAborted();
  budget.requests -= requests;
}

/** Not a place where tokens are burned, nor the contract itself. */
export function isBuyer({ address }: Collection, holder: Address): boolean {
  return ![zeroAddress, toAddress(0xdeadn), address].includes(holder);
}

async function readCollections(
  chain: Chain,
  collections: readonly RefundCollection[],
  account: Address,
): Promise<(Collection | RefundError)[]> {
  const table = createTable(VIEWS, [], []);
  const mask = table.maskOf(VIEWS);
  const subjects = collections.flatMap((collection) =>
    LANDMARKS.map((id) => ({ address: contractOf(collection), mask, id: BigInt(id) })),
  );
  const { replies } = await callViews({ ...chain, table }, subjects, account, "latest");

  return collections.map((given, place) => {
    const address = contractOf(given);
    const own = replies.slice(place * LANDMARKS.length, (place + 1) * LANDMARKS.length);
    const [first] = own;
    if (first instanceof RefundError) return first;
    const { results } = first!;
    const unusable = unusableContractError(results, address, chain.id);
    if (unusable) return unusable;

    const shared = results.rows[0]!;
    const kind = chain.settings.get(address)?.escrow ? undefined : kindOf(results);
    const highest = own.findLastIndex((reply) => !(reply instanceof RefundError) && reply.answers.get(OWNER));
    return {
      ...given,
      given,
      address,
      name: given.name ?? (textOf(shared.get(NAME)) || undefined),
      standard: kind === "erc721" || kind === "erc1155" || kind === "erc20" ? kind : undefined,
      balance: shared.get(BALANCE) ?? undefined,
      supply: shared.get(SUPPLY) ?? undefined,
      isEnumerable: typeof shared.get(TOKEN_OF_OWNER) === "bigint",
      idLimit: LANDMARKS[Math.max(highest, 0) + 1] ?? 2 * LANDMARKS.at(-1)!,
      symbol: textOf(shared.get(SYMBOL)),
      currency: currencyOn(chain, address, results),
    };
  });
}
