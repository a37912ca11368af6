import { createContext, type ReactNode, useContext, useState } from "react";
import { PurchaseModal, type PurchaseModalProps, type RefundItem } from "refundkit";
import { buy } from "../actions";
import { catalog, inEther, type Wallet } from "../chain";
import type { Listing } from "../listings";
import { useShop } from "../shop-context";

interface Order extends Pick<PurchaseModalProps, "price" | "sale"> {
  item: RefundItem;
  /** Left out for a mint. */
  listing?: Listing;
  pay: (wallet: Wallet) => Promise<void>;
}

const CheckoutContext = createContext<(order: Order) => void>(() => {});

/** One dialog for the whole shop, so that it outlives the card of a listing that someone else has bought. */
export function CheckoutProvider({ children }: { children: ReactNode }) {
  const [order, setOrder] = useState<Order>();
  return (
    <CheckoutContext value={setOrder}>
      {children}
      {order && <CheckoutDialog order={order} onClose={() => setOrder(undefined)} />}
    </CheckoutContext>
  );
}

/** The terms come first, and only then the shop's own transaction. */
function CheckoutDialog({ order: { listing, pay, ...modal }, onClose }: { order: Order; onClose: () => void }) {
  const { wallet, listings, act } = useShop();
  const [status, setStatus] = useState<"idle" | "pending" | "failed">("idle");
  const obstacle = listing && status !== "pending" ? obstacleTo(listing, listings, wallet) : undefined;

  async function confirm() {
    setStatus("pending");
    if (await act(() => pay(wallet!), `${modal.item.name} is yours. Find it under My items.`)) onClose();
    else setStatus("failed");
  }
  return (
    <PurchaseModal
      {...modal}
      open
      onOpenChange={onClose}
      status={obstacle ? "failed" : status}
      message={obstacle}
      disabled={!!obstacle}
      onConfirm={confirm}
    />
  );
}

function obstacleTo({ path, seller, price }: Listing, listings: Listing[] = [], wallet?: Wallet): string | undefined {
  const current = listings.find((listing) => listing.path === path);
  if (current?.seller !== seller) return "This item has just been sold or taken off the market. You paid nothing.";
  if (current.price !== price) return "The seller has just changed the price. Close this to see the new one.";
  return seller === wallet?.account.address ? "This is your own listing." : undefined;
}

export function Checkout({ label, ...order }: Order & { label: string }) {
  const checkOut = useContext(CheckoutContext);
  return (
    <button className="primary" aria-haspopup="dialog" onClick={() => checkOut(order)}>
      {label}
    </button>
  );
}

export function offerOf({ item, seller, price }: Listing) {
  return { item, price: inEther(price), sale: seller === catalog.studio ? "primary" : "resale" } as const;
}

export function BuyButton({ listing }: { listing: Listing }) {
  if (listing.seller === useShop().wallet?.account.address) return <span className="muted">Your listing</span>;
  return <Checkout {...offerOf(listing)} listing={listing} label="Buy" pay={(wallet) => buy(wallet, listing)} />;
}
