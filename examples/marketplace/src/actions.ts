import { type Address, type Hash, parseEther, withRetry } from "viem";
import type { Collection } from "./catalog";
import { catalog, client, marketAbi, testClient, tokenAbi, type Wallet } from "./chain";
import type { Listing } from "./listings";

type Token = Pick<Listing, "collection" | "id">;

/** A fungible token is sold this many at a time. */
export const PACK = 100n;

const market = { address: catalog.market, abi: marketAbi };
const tokenAt = (address: Address) => ({ address, abi: tokenAbi });

async function mined(sending: Promise<Hash>): Promise<void> {
  const hash = await sending;
  // viem's own wait asks once for each block, and anvil mines no later one to wake it.
  const { status } = await withRetry(() => client.getTransactionReceipt({ hash }), { delay: 50, retryCount: 1_200 });
  if (status !== "success") throw new Error("The transaction failed.");
}

export function mintPrice({ price, isFungible }: Collection): bigint {
  return BigInt(price) * (isFungible ? PACK : 1n);
}

export async function mint(wallet: Wallet, collection: Collection): Promise<void> {
  const { address, isFungible, isPricedInCoin } = collection;
  const price = mintPrice(collection);
  if (isPricedInCoin) await approve(wallet, catalog.coin.address, address, price);
  const args = isFungible ? ([parseEther(`${PACK}`)] as const) : ([] as const);
  await mined(
    wallet.writeContract({ ...tokenAt(address), functionName: "buy", args, value: isPricedInCoin ? 0n : price }),
  );
}

export function buy(wallet: Wallet, { collection, id, price }: Listing): Promise<void> {
  const args = [collection.address, id] as const;
  return mined(wallet.writeContract({ ...market, functionName: "buy", args, value: price }));
}

/** A price of 0 takes the listing down. */
export async function list(wallet: Wallet, { collection, id }: Token, price: bigint): Promise<void> {
  if (price) await approve(wallet, collection.address, catalog.market, id);
  await mined(wallet.writeContract({ ...market, functionName: "list", args: [collection.address, id, price] }));
}

export function give(wallet: Wallet, { collection, id }: Token, to: Address): Promise<void> {
  const args = [wallet.account.address, to, id] as const;
  return mined(wallet.writeContract({ ...tokenAt(collection.address), functionName: "transferFrom", args }));
}

/** One block an hour, so that a deadline counted in blocks comes closer too. */
export function skipHours(hours: number): Promise<void> {
  return testClient.mine({ blocks: hours, interval: 3_600 });
}

function approve(wallet: Wallet, token: Address, spender: Address, amountOrId: bigint): Promise<void> {
  return mined(wallet.writeContract({ ...tokenAt(token), functionName: "approve", args: [spender, amountOrId] }));
}
