import { useState } from "react";
import { ListingCard, useRefunds } from "refundkit";
import { isRefundable } from "refundkit/core";
import { BuyButton, offerOf } from "../parts/checkout";
import { Empty, PageHeading } from "../parts/page";
import { useShop } from "../shop-context";

export function MarketPage() {
  const { inventory } = useShop();
  const [isFiltered, setFiltered] = useState(false);
  const listed = inventory?.tokens.filter(({ askingPrice }) => askingPrice) ?? [];
  const results = useRefunds(listed.map(({ item }) => item));
  const shown = listed.filter((_, index) => !isFiltered || isRefundable(results[index]?.state));

  return (
    <>
      <PageHeading title="Market" lead="Every badge is read from the item’s own contract, and needs no wallet.">
        <label className="toggle">
          <input type="checkbox" checked={isFiltered} onChange={(event) => setFiltered(event.target.checked)} />
          Refundable only
        </label>
      </PageHeading>
      {inventory && !shown.length && <Empty>Nothing to show here.</Empty>}
      <div className="cards">
        {shown.map((token) => (
          <ListingCard key={token.path} {...offerOf(token)} href={token.path} action={<BuyButton token={token} />} />
        ))}
      </div>
    </>
  );
}
