import type { RefundItem } from "refundkit";
import { type Address, BaseError, ContractFunctionRevertedError } from "viem";
import type { Collection } from "./catalog";
import { catalog, client, itemOf, marketAbi, tokenAbi } from "./chain";

export interface Token {
  /** Its page in the shop. */
  path: string;
  collection: Collection;
  id: bigint;
  item: RefundItem;
  /** `null` once it has been burned. */
  owner: Address | null;
  askingPrice?: bigint;
}

/** Who holds what. A real marketplace asks its indexer. */
export interface Inventory {
  /** Chain time, in milliseconds. */
  now: number;
  tokens: Token[];
  holdings?: { account: Address; ether: bigint; coin: bigint; fungibles: { item: RefundItem; balance: bigint }[] };
}

export async function readInventory(account: Address | undefined): Promise<Inventory> {
  const [{ timestamp }, tokens, holdings] = await Promise.all([
    client.getBlock({ blockTag: "pending" }),
    Promise.all(catalog.collections.filter(({ isFungible }) => !isFungible).map(readTokens)),
    account && readHoldings(account),
  ]);
  return { now: Number(timestamp) * 1000, tokens: tokens.flat(), holdings };
}

async function readTokens(collection: Collection): Promise<Token[]> {
  const count = await client.readContract({ address: collection.address, abi: tokenAbi, functionName: "totalMinted" });
  return Promise.all(Array.from({ length: Number(count) }, (_, index) => readToken(collection, BigInt(index + 1))));
}

async function readToken(collection: Collection, id: bigint): Promise<Token> {
  const { address, name } = collection;
  const [owner, [seller, price]] = await Promise.all([
    client.readContract({ address, abi: tokenAbi, functionName: "ownerOf", args: [id] }).catch(nobodyIfBurned),
    client.readContract({ address: catalog.market, abi: marketAbi, functionName: "listings", args: [address, id] }),
  ]);
  return {
    path: `#/item/${name.toLowerCase().replaceAll(" ", "-")}/${id}`,
    collection,
    id,
    item: itemOf(collection, id),
    owner,
    askingPrice: seller === owner && price > 0n ? price : undefined,
  };
}

function nobodyIfBurned(error: unknown): null {
  if (error instanceof BaseError && error.walk((cause) => cause instanceof ContractFunctionRevertedError)) return null;
  throw error;
}

async function readHoldings(account: Address): Promise<Inventory["holdings"]> {
  const balanceIn = (address: Address) =>
    client.readContract({ address, abi: tokenAbi, functionName: "balanceOf", args: [account] });
  const [ether, coin, ...fungibles] = await Promise.all([
    client.getBalance({ address: account }),
    balanceIn(catalog.coin.address),
    ...catalog.collections
      .filter(({ isFungible }) => isFungible)
      .map(async (collection) => ({ item: itemOf(collection), balance: await balanceIn(collection.address) })),
  ]);
  return { account, ether, coin, fungibles };
}
