import { createContext, forwardRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { describeResale, describeTerms } from "../../copy/terms.js";
import { wordsOf } from "../../copy/words.js";
import { type OutlookProps, type PartSubject, rootAttributes } from "../../hooks/context.js";
import { useOpen } from "../../hooks/react-utils.js";
import { useAccount } from "../../hooks/use-account.js";
import { isChecking, useCheck } from "../../hooks/use-check.js";
import type { RefundView } from "../../hooks/use-view.js";
import type { RefundDisplayState, RefundItem, RefundSale } from "../../state/types.js";
import * as Dialog from "../popup/dialog.js";
import { confirmButton, dialogContent } from "./dialog.js";
import type { ConfirmAction, DialogContentProps, DialogRootProps, LabelState } from "./dialog.js";
import { element, type PartProps } from "./element.js";
import { Figure, PriceText, type RefundPrice } from "./figures.js";
import { useEnclosing } from "./root.js";
import { withView } from "./with-view.js";

export { Overlay, type OverlayProps, Portal, type PortalProps } from "./dialog.js";
export { Terms, type TermsProps } from "./terms.js";

export type PurchaseStatus = "idle" | "pending" | "failed" | "done";

/** What the buyer was shown as they confirmed. */
export interface PurchaseTerms {
  item?: RefundItem;
  sale: RefundSale;
  /** With `window`, `payout`, `check` and, for a resale, `resale`. */
  state: RefundDisplayState;
  /** The terms' sentences, in the provider's language. */
  text: string[];
}

export interface State {
  /** The host's, or `checking` while the terms are not yet known. */
  status: PurchaseStatus | "checking";
  state: RefundDisplayState;
}

interface Purchase extends State {
  view: RefundView;
  /** The main button. Left out once the purchase is done. */
  confirm?: ConfirmAction;
}

const PurchaseContext = createContext<Purchase | undefined>(undefined);

function usePurchase(): [Purchase, State] {
  const purchase = useEnclosing(PurchaseContext, "PurchaseDialog.Root");
  return [purchase, { status: purchase.status, state: purchase.state }];
}

export interface RootProps extends DialogRootProps, Omit<PartSubject, "sale">, OutlookProps {
  /** How the item is on offer. Default: that of the card around, else `primary`. */
  sale?: RefundSale;
  /** Makes the purchase, and gets the terms that the buyer saw. Default: none. */
  onConfirm?: (terms: PurchaseTerms) => void;
  /** With it, a buyer who has no wallet is asked to connect one first. Default: the provider's. */
  onConnect?: () => void;
  /** Keeps the dialog open on Confirm, and shows how your purchase stands. Default: it closes before `onConfirm`. */
  status?: PurchaseStatus;
  children?: ReactNode;
}

/**
 * A checkout step that states the refund terms before any signature. It renders no DOM.
 *
 * @example
 * <PurchaseDialog.Root item={item} onConfirm={buy}>
 *   <PurchaseDialog.Trigger>Buy</PurchaseDialog.Trigger>
 *   <PurchaseDialog.Portal>
 *     <PurchaseDialog.Content>
 *       <PurchaseDialog.Title />
 *       <PurchaseDialog.Terms />
 *       <PurchaseDialog.Confirm />
 *     </PurchaseDialog.Content>
 *   </PurchaseDialog.Portal>
 * </PurchaseDialog.Root>
 */
export const Root = /* @__PURE__ */ withView<never, RootProps>(
  function PurchaseDialogRoot(props, view) {
    const { onConfirm, onConnect = view.settings.onConnect, status: given, inline, children } = props;
    const { state, wording, subject } = view;
    const [isOpen, setOpen] = useOpen(props);
    const { needsWallet } = useAccount();
    useCheck(view, isOpen && !subject.amend, { button: false, fresh: true });
    const isWaiting = isChecking(view);
    const status = given && given !== "idle" ? given : isWaiting ? "checking" : "idle";

    function buy(): void {
      const sale = subject.sale!;
      const text = [...(sale === "resale" ? describeResale(state, {}, wording) : []), ...describeTerms(state, wording)];
      if (!given) flushSync(() => setOpen(false));
      onConfirm?.({ item: subject.item, sale, state, text });
    }

    const words = wordsOf(wording);
    let confirm: Purchase["confirm"];
    if (status === "done") confirm = undefined;
    else if (status === "pending") confirm = { kind: "confirm", label: words.confirmPurchase };
    else if (onConnect && needsWallet) confirm = { kind: "connect", label: words.connectWallet, press: onConnect };
    else {
      const label = status === "failed" ? words.tryAgain : words.confirmPurchase;
      confirm = { kind: "confirm", label, press: isWaiting ? undefined : buy };
    }
    return (
      <PurchaseContext.Provider value={{ view, status, state, confirm }}>
        <Dialog.Root open={isOpen} onOpenChange={setOpen} inline={inline}>
          {children}
        </Dialog.Root>
      </PurchaseContext.Provider>
    );
  },
  (sale) => sale ?? "primary",
);

export type TriggerProps = PartProps<"button", State & LabelState>;

/** Opens the dialog. */
export const Trigger = /* @__PURE__ */ forwardRef<HTMLButtonElement, TriggerProps>(
  function PurchaseDialogTrigger(props, ref) {
    const [{ view }, shown] = usePurchase();
    const label = wordsOf(view.wording).buy;
    return element(Dialog.Trigger, { ref }, props, label, { ...shown, label });
  },
);

export type ContentProps = DialogContentProps<State>;

/** The dialog itself. */
export const Content = /* @__PURE__ */ forwardRef<HTMLDivElement, ContentProps>(
  function PurchaseDialogContent(props, ref) {
    const [{ view }, shown] = usePurchase();
    return dialogContent({ ...rootAttributes("purchase", view), ref, "data-purchase": shown.status }, props, shown);
  },
);

export type TitleProps = PartProps<"h2", State & LabelState>;

/** "Before you buy". It names the dialog for a screen reader. */
export const Title = /* @__PURE__ */ forwardRef<HTMLHeadingElement, TitleProps>(
  function PurchaseDialogTitle(props, ref) {
    const [{ view }, shown] = usePurchase();
    const label = wordsOf(view.wording).purchaseTitle;
    return element(Dialog.Title, { ref, "data-refund-part": "title" }, props, label, { ...shown, label });
  },
);

export interface PriceProps extends PartProps<"dl", State> {
  /** What the buyer pays in all. Default: none. */
  price?: RefundPrice;
  /** Your own rows above the price, such as a marketplace fee. Default: none. */
  fees?: readonly { label: ReactNode; amount: RefundPrice }[];
}

/** The price, beneath any fees. */
export const Price = /* @__PURE__ */ forwardRef<HTMLDListElement, PriceProps>(function PurchaseDialogPrice(
  { price, fees = [], ...props },
  ref,
) {
  const [{ view }, shown] = usePurchase();
  if (price === undefined && !fees.length && !props.children) return null;
  const valuesOf = (amount: RefundPrice): ReactNode[] => (amount === undefined ? [] : [<PriceText price={amount} />]);
  const content = (
    <>
      {fees.map(({ label, amount }, index) => (
        <Figure key={index} part="figure" label={label} values={valuesOf(amount)} />
      ))}
      <Figure part="total" label={wordsOf(view.wording).price} values={valuesOf(price)} />
    </>
  );
  return element("dl", { ref, "data-refund-part": "figures" }, props, content, shown);
});

export type StatusProps = PartProps<"p", State & LabelState>;

/** A live region: that the terms are being checked, and then how your purchase stands. It is empty in between. */
export const Status = /* @__PURE__ */ forwardRef<HTMLParagraphElement, StatusProps>(
  function PurchaseDialogStatus(props, ref) {
    const [{ view }, shown] = usePurchase();
    const { loading, purchasePending, purchaseFailed, purchaseDone } = wordsOf(view.wording);
    const labels = {
      idle: "",
      checking: loading,
      pending: purchasePending,
      failed: purchaseFailed,
      done: purchaseDone,
    };
    const label = labels[shown.status];
    const attributes = { ref, role: "status", "data-refund-part": "status", "data-purchase": shown.status };
    return element("p", attributes, props, label, { ...shown, label });
  },
);

export type CancelProps = PartProps<"button", State & LabelState>;

/** "Cancel", or "Close" once closing would no longer stop the purchase. */
export const Cancel = /* @__PURE__ */ forwardRef<HTMLButtonElement, CancelProps>(
  function PurchaseDialogCancel(props, ref) {
    const [{ view }, shown] = usePurchase();
    const label = wordsOf(view.wording)[shown.status === "pending" || shown.status === "done" ? "close" : "cancel"];
    return element(Dialog.Close, { ref, "data-refund-part": "cancel" }, props, label, { ...shown, label });
  },
);

export type ConfirmProps = PartProps<"button", State & LabelState>;

/** "Confirm purchase". It is inert until the terms are checked, and while a purchase is pending. */
export const Confirm = /* @__PURE__ */ forwardRef<HTMLButtonElement, ConfirmProps>(
  function PurchaseDialogConfirm(props, ref) {
    const [{ confirm }, shown] = usePurchase();
    return confirm && confirmButton(confirm, props, ref, shown);
  },
);
