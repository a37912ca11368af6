import { PurchaseModal, type PurchaseModalProps, type RefundItem } from "refundkit";
import { buy } from "../actions";
import { catalog, inEther, type Wallet } from "../chain";
import type { Token } from "../inventory";
import { useShop } from "../shop-context";

interface CheckoutProps extends Pick<PurchaseModalProps, "price" | "sale"> {
  item: RefundItem;
  label: string;
  pay: (wallet: Wallet) => Promise<void>;
}

/** The terms come first, and only then the shop's own transaction. */
export function Checkout({ label, pay, ...modal }: CheckoutProps) {
  const { wallet, isBusy, act, connect } = useShop();
  const confirm = () => act(() => pay(wallet ?? connect()), `${modal.item.name} is yours. Find it under My items.`);
  return (
    <PurchaseModal {...modal} onConfirm={confirm}>
      <button className="primary" disabled={isBusy}>
        {label}
      </button>
    </PurchaseModal>
  );
}

export function offerOf({ item, owner, askingPrice = 0n }: Token) {
  return { item, price: inEther(askingPrice), sale: owner === catalog.studio ? "primary" : "resale" } as const;
}

export function BuyButton({ token }: { token: Token }) {
  if (token.owner === useShop().wallet?.account.address) return <span className="muted">Your listing</span>;
  return <Checkout {...offerOf(token)} label="Buy" pay={(wallet) => buy(wallet, token)} />;
}
