import type { RefundItem } from "refundkit";
import type { Address } from "viem";
import type { Collection } from "./catalog";
import { catalog, client, collectionAt, itemOf, marketAbi, pathOf } from "./chain";

/** A token that is on offer in the market. */
export interface Listing {
  /** Its page in the shop. */
  path: string;
  collection: Collection;
  id: bigint;
  item: RefundItem;
  seller: Address;
  price: bigint;
}

export async function readListings(): Promise<Listing[]> {
  const offers = await client.readContract({ address: catalog.market, abi: marketAbi, functionName: "offers" });
  return offers.flatMap(({ token, id, seller, price }) => {
    const collection = collectionAt(token);
    return price ? { path: pathOf(collection, id), collection, id, item: itemOf(collection, id), seller, price } : [];
  });
}
