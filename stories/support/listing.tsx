import type { ReactElement } from "react";
import { ListingCard, type ListingCardProps, PurchaseModal } from "refundkit";

interface ListingProps extends Omit<ListingCardProps, "action"> {
  onBuy?: () => void;
}

/** A card whose Buy button states the terms first. */
export function Listing({ onBuy, ...props }: ListingProps): ReactElement {
  const action = (
    <PurchaseModal price={props.price} sale={props.sale} onConfirm={onBuy}>
      <button className="host-button" aria-label={`Buy ${props.item?.name}`}>
        Buy
      </button>
    </PurchaseModal>
  );
  return <ListingCard {...props} action={action} />;
}
