import { RefundPanel, RefundTerms, ResaleNote } from "refundkit";
import { formatAmount } from "refundkit/core";
import { catalog, inEther } from "../chain";
import { BuyButton, offerOf } from "../parts/checkout";
import { OwnerActions } from "../parts/owner-actions";
import { Empty, PageHeading } from "../parts/page";
import { useShop } from "../shop-context";

export function ItemPage({ path }: { path: string }) {
  const { wallet, inventory } = useShop();
  const token = inventory?.tokens.find((each) => each.path === path);
  if (!token) return inventory && <Empty>There is no such item.</Empty>;

  const { item, collection, owner, askingPrice } = token;
  const holder =
    owner === catalog.studio ? "the studio" : catalog.people.find(({ address }) => address === owner)?.name;
  const isResale = offerOf(token).sale === "resale" && owner !== wallet?.account.address;
  return (
    <div className="item-page">
      <img src={item.image} alt="" />
      <div>
        <PageHeading title={item.name!} lead={collection.note} />
        {holder && <p className="muted">Held by {holder}</p>}
        {askingPrice && (
          <div className="offer">
            <strong>{formatAmount(inEther(askingPrice))}</strong>
            <BuyButton token={token} />
          </div>
        )}
        {askingPrice && isResale && <ResaleNote item={item} />}
        <RefundPanel item={item} actions={<OwnerActions token={token} />} />
        <RefundTerms item={item} />
      </div>
    </div>
  );
}
