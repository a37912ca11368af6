import { RefundBadge, RefundPanel, RefundRoot, RefundTerms, useRefund } from "refundkit";
import { formatAmount } from "refundkit/core";
import { type Address, BaseError, ContractFunctionRevertedError } from "viem";
import type { Collection } from "../catalog";
import { catalog, client, inEther, itemOf, pathOf, tokenAbi } from "../chain";
import { BuyButton, offerOf } from "../parts/checkout";
import { OwnerActions } from "../parts/owner-actions";
import { Empty, PageHeading } from "../parts/page";
import { useChainValue, useShop } from "../shop-context";

function tokenAt(path: string): { collection: Collection; id: bigint } | undefined {
  const id = BigInt(/\/(\d{1,20})$/.exec(path)?.[1] ?? 0);
  const collection = catalog.collections.find((each) => !each.isFungible && !each.isSale && pathOf(each, id) === path);
  return collection && { collection, id };
}

/** `null` for a token that is burned, or was never minted. */
async function readOwner(path: string): Promise<Address | null> {
  const { collection, id } = tokenAt(path)!;
  try {
    return await client.readContract({
      address: collection.address,
      abi: tokenAbi,
      functionName: "ownerOf",
      args: [id],
    });
  } catch (error) {
    if (error instanceof BaseError && error.walk((cause) => cause instanceof ContractFunctionRevertedError))
      return null;
    throw error;
  }
}

export function ItemPage({ path }: { path: string }) {
  const token = tokenAt(path);
  return token ? <TokenPage path={path} {...token} /> : <Empty>There is no such item.</Empty>;
}

function TokenPage({ path, collection, id }: { path: string; collection: Collection; id: bigint }) {
  const { wallet, listings } = useShop();
  const item = itemOf(collection, id);
  const { status } = useRefund(item, { check: false });
  const owner = useChainValue(path, readOwner);
  const listing = listings?.find((each) => each.path === path);
  const holder =
    owner === catalog.studio ? "the studio" : catalog.people.find(({ address }) => address === owner)?.name;
  const isMine = !!owner && owner === wallet?.account.address;
  const isReturning = status === "pending" || status === "rejected";
  const sale = listing && offerOf(listing).sale;

  return (
    <div className="item-page">
      <img src={item.image} alt="" />
      <div>
        <PageHeading title={item.name!} lead={collection.note} />
        {(holder || owner === null) && (
          <p className="muted">{holder ? `Held by ${holder}` : "Nobody holds this item."}</p>
        )}
        {listing && (
          <div className="offer">
            <strong>{formatAmount(inEther(listing.price))}</strong>
            <BuyButton listing={listing} />
          </div>
        )}
        {isMine || isReturning ? (
          <RefundPanel item={item} actions={isMine && <OwnerActions item={item} />} />
        ) : (
          owner && (
            <RefundRoot item={item} sale={sale}>
              <RefundBadge />
              <RefundTerms />
            </RefundRoot>
          )
        )}
      </div>
    </div>
  );
}
