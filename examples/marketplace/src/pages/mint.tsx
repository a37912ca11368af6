import { ListingCard } from "refundkit";
import { mint, mintPrice, PACK } from "../actions";
import type { Collection } from "../catalog";
import { catalog, inCoin, inEther, itemOf } from "../chain";
import { Checkout } from "../parts/checkout";
import { PageHeading } from "../parts/page";

export function MintPage() {
  return (
    <>
      <PageHeading
        title="Mint"
        lead="Before a purchase there is nothing to read, so these are the sellers’ own terms."
      />
      <div className="cards">
        {catalog.collections
          .filter(({ terms }) => terms)
          .map((collection) => (
            <MintCard key={collection.address} collection={collection} />
          ))}
      </div>
    </>
  );
}

function MintCard({ collection }: { collection: Collection }) {
  const item = { ...itemOf(collection), terms: collection.terms };
  const price = (collection.isPricedInCoin ? inCoin : inEther)(mintPrice(collection));
  const label = collection.isFungible ? `Buy ${PACK}` : "Mint";
  const checkout = <Checkout item={item} price={price} label={label} pay={(wallet) => mint(wallet, collection)} />;
  return <ListingCard item={item} price={price} action={checkout} />;
}
