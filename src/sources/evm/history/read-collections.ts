import { type Address, toHex, zeroAddress } from "viem";
import { RefundError } from "../../../state/error.js";
import type { RefundCollection } from "../../../state/history.js";
import type { RefundItem } from "../../../state/types.js";
import { kindOf, unusableContractError } from "../dialects/detect.js";
import { BALANCE, BALANCE_OF_ID, DECIMALS, IS_ERC1155, IS_ERC721, OWNER, SYMBOL } from "../dialects/token-views.js";
import { callViews } from "../lens/call-views.js";
import { createTable } from "../lens/codec.js";
import { viewCall } from "../lens/view-call.js";
import { type Currency, currencyOn, textOf } from "../read/currency.js";
import { contractOf, toAddress } from "../rpc/values.js";
import { type Search, spend } from "./search.js";

/** What one look at a collection shows, whatever its refunds are. */
export interface Collection extends RefundCollection {
  given: RefundCollection;
  address: Address;
  /** Left out for a contract that is no token, and for one whose purchases are kept by an escrow. */
  standard?: "erc721" | "erc1155" | "erc20";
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

/** One request for them all. A collection that cannot be read fails alone. */
export async function readCollections(
  search: Search,
  collections: readonly RefundCollection[],
  account: Address,
): Promise<(Collection | RefundError)[]> {
  const { chain, head } = search;
  const table = createTable(VIEWS, [], []);
  const mask = table.maskOf(VIEWS);
  const subjects = collections.flatMap((collection) =>
    LANDMARKS.map((id) => ({ address: contractOf(collection), mask, id: BigInt(id) })),
  );
  spend(search);
  const { replies } = await callViews({ ...chain, table }, subjects, account, toHex(head));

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

export async function readCollection(search: Search, given: RefundCollection, account: Address): Promise<Collection> {
  const [collection] = await readCollections(search, [given], account);
  if (collection instanceof RefundError) throw collection;
  return collection!;
}

/** Sets apart the collections that could not be read. */
export function splitErrors(
  given: readonly RefundCollection[],
  results: readonly (Collection | RefundError)[],
): { collections: Collection[]; errors: { collection: RefundCollection; error: RefundError }[] } {
  return {
    collections: results.filter((result): result is Collection => !(result instanceof RefundError)),
    errors: results.flatMap((error, place) =>
      error instanceof RefundError ? { collection: given[place]!, error } : [],
    ),
  };
}

export function itemOf({ chainId, contract, name }: RefundCollection, tokenId?: bigint): RefundItem {
  if (tokenId === undefined) return { chainId, contract, ...(name && { name }) };
  return { chainId, contract, tokenId, ...(name && { name: `${name} #${tokenId}` }) };
}

/** Not a place where tokens are burned, nor the contract itself. */
export function isBuyer({ address }: Collection, holder: Address): boolean {
  return ![zeroAddress, toAddress(0xdeadn), address].includes(holder);
}
