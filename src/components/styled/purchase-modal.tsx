import { forwardRef, type ReactNode } from "react";
import { useSubject } from "../../hooks/use-view.js";
import { PurchaseDialog } from "../../parts.js";
import { RefundBadge } from "./badge.js";
import { Preview } from "./layout.js";
import { isText, type StyledProps, useClassName } from "./styled.js";
import { RefundTerms } from "./terms.js";

export interface PurchaseModalProps
  extends
    Omit<StyledProps<"div">, "sale">,
    PurchaseDialog.RootProps,
    PurchaseDialog.PortalProps,
    Pick<PurchaseDialog.PriceProps, "price" | "fees"> {
  /** Stands in for the item's picture. Default: its `image`. */
  media?: ReactNode;
  /** Your own fields, such as a quantity, between the terms and the price. Default: none. */
  details?: ReactNode;
  /** Holds Confirm back, as while your quantity needs mending. Default: false. */
  disabled?: boolean;
  /** Stands in for our words while `status` is `pending`, `failed` or `done`. Default: ours. */
  message?: ReactNode;
  /** The element that opens it. Default: none. */
  children?: ReactNode;
}

/**
 * A checkout step that states the refund terms before any signature.
 *
 * @example
 * <PurchaseModal item={item} price="0.08 ETH" onConfirm={buy}>
 *   <button>Buy</button>
 * </PurchaseModal>
 */
export const PurchaseModal = forwardRef<HTMLDivElement, PurchaseModalProps>(function PurchaseModal(props, ref) {
  const { item, state, now, sale, outlook, status, onConfirm, onConnect, open, defaultOpen, ...more } = props;
  const { onOpenChange, inline, container, unstyled, price, fees, media, details, disabled, ...rest } = more;
  const { message, children, ...popup } = rest;
  const variant = useSubject(props).sale === "resale" ? "subtle" : undefined;
  return (
    <PurchaseDialog.Root
      {...{ item, state, now, sale, outlook, status, onConfirm, onConnect, open, defaultOpen, onOpenChange, inline }}
    >
      {children && <PurchaseDialog.Trigger asChild={!isText(children)}>{children}</PurchaseDialog.Trigger>}
      <PurchaseDialog.Portal container={container}>
        <PurchaseDialog.Overlay className={useClassName("refund-part refund-overlay", { unstyled })} />
        <PurchaseDialog.Content {...popup} className={useClassName("refund-part refund-modal", props)} ref={ref}>
          <PurchaseDialog.Title />
          <Preview media={media}>
            <RefundBadge size="sm" variant={variant} unstyled={unstyled} />
          </Preview>
          <RefundTerms unstyled={unstyled} />
          {details && <div data-refund-part="details">{details}</div>}
          <PurchaseDialog.Price price={price} fees={fees} />
          <div data-refund-part="footer">
            <PurchaseDialog.Status>{status && status !== "idle" ? message : undefined}</PurchaseDialog.Status>
            <div data-refund-part="actions">
              <PurchaseDialog.Cancel />
              <PurchaseDialog.Confirm disabled={disabled} />
            </div>
          </div>
        </PurchaseDialog.Content>
      </PurchaseDialog.Portal>
    </PurchaseDialog.Root>
  );
});
