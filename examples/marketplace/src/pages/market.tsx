import { useState } from "react";
import { ListingCard, useRefunds } from "refundkit";
import { isRefundable } from "refundkit/core";
import type { Listing } from "../listings";
import { BuyButton, offerOf } from "../parts/checkout";
import { Empty, PageHeading } from "../parts/page";
import { useShop } from "../shop-context";

export function MarketPage() {
  const { listings } = useShop();
  const [isFiltered, setFiltered] = useState(false);
  const refundable = [...useRefundable("primary", isFiltered), ...useRefundable("resale", isFiltered)];
  const shown = listings?.filter((listing) => !isFiltered || refundable.includes(listing));

  return (
    <>
      <PageHeading title="Market" lead="Every badge is read from the item’s own contract, and needs no wallet.">
        <label className="toggle">
          <input type="checkbox" checked={isFiltered} onChange={(event) => setFiltered(event.target.checked)} />
          Refundable only
        </label>
      </PageHeading>
      {shown?.length === 0 && <Empty>Nothing to show here.</Empty>}
      <div className="cards">
        {shown?.map((listing) => (
          <ListingCard
            key={listing.path}
            {...offerOf(listing)}
            href={listing.path}
            action={<BuyButton listing={listing} />}
          />
        ))}
      </div>
    </>
  );
}

/** The filter asks as the cards do, so that it agrees with their badges, in view or not. */
function useRefundable(sale: "primary" | "resale", check: boolean): Listing[] {
  const listings = useShop().listings?.filter((listing) => offerOf(listing).sale === sale) ?? [];
  const results = useRefunds(
    listings.map(({ item }) => item),
    { sale, check },
  );
  return listings.filter((_, place) => isRefundable(results[place]));
}
