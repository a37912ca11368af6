import type { ReactElement } from "react";
import { ListingCard, type ListingCardProps, PurchaseModal, useRefund } from "refundkit";
import { HostButton } from "./host-button.js";
import { useHostWords } from "./host-words.js";

interface ListingProps extends Omit<ListingCardProps, "action"> {
  onBuy?: () => void;
}

/** A card whose Buy button states the terms first. */
export function Listing({ onBuy, ...props }: ListingProps): ReactElement {
  return (
    <ListingCard
      {...props}
      action={<Buy item={props.state ? undefined : props.item} price={props.price} onBuy={onBuy} />}
    />
  );
}

/** Nobody can buy what is theirs already, or is on its way back to the seller. */
function Buy({ item, price, onBuy }: ListingProps): ReactElement {
  const { state } = useRefund(item, { check: false });
  const words = useHostWords();
  if (state?.isHolder) return <span className="caption">{words.yours}</span>;
  const isGone = state?.status === "pending" || (state?.status === "non-refundable" && state.reason === "already-used");
  if (isGone) return <span className="caption">{words.gone}</span>;
  return (
    <PurchaseModal price={price} onConfirm={onBuy}>
      <HostButton says="buy" />
    </PurchaseModal>
  );
}
