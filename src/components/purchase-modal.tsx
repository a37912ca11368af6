import { forwardRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { describeItem } from "../copy/plan.js";
import { wordsOf } from "../copy/words.js";
import { SettingsContext } from "../hooks/context.js";
import { useBuyersView } from "../hooks/use-buyers-view.js";
import { useOutlook } from "../hooks/use-outlook.js";
import { useView } from "../hooks/use-view.js";
import { isRefundable } from "../state/select.js";
import type { RefundOutlook } from "../state/source.js";
import { RefundBadge } from "./badge.js";
import { Dialog, DialogActions, DialogTrigger, type InlineProps } from "./dialog.js";
import { ItemPreview } from "./item-preview.js";
import { type PartProps, rootProps } from "./part.js";
import { type Price, PriceText } from "./price.js";
import { ResaleNote } from "./resale-note.js";
import { RefundRoot } from "./root.js";
import { RefundTerms } from "./terms.js";
import { type OpenProps, useOpen } from "./use-open.js";

export interface PurchaseModalProps extends PartProps<"div">, OpenProps, InlineProps {
  price?: Price;
  /** Default: `primary`. */
  sale?: "primary" | "resale";
  /** For the controlled form: what a dry run as the holder found. */
  outlook?: RefundOutlook;
  /** Makes the purchase. Called once the terms have been shown and the dialog has closed. */
  onConfirm?: () => void;
  /** The element that opens it, if any. */
  children?: ReactNode;
}

/** States the refund terms before any signature. */
export const PurchaseModal = forwardRef<HTMLDivElement, PurchaseModalProps>(function PurchaseModal(
  { open, defaultOpen, onOpenChange, children, price, sale, outlook: given, onConfirm, ...props },
  ref,
) {
  const own = useView(props);
  const view = useBuyersView(own);
  const [isOpen, setOpen] = useOpen({ open, defaultOpen, onOpenChange });
  const found = useOutlook(own, isOpen && !given);
  const outlook = given ?? found;
  const words = wordsOf(view.wording);
  const close = (): void => setOpen(false);
  const confirm = (): void => {
    flushSync(close);
    onConfirm?.();
  };
  const isResale = sale === "resale";
  // The seller's window would read as a promise to a buyer who does not get it.
  const isSellersAlone = isResale && outlook?.resale === "ends" && isRefundable(view.state);
  return (
    <>
      <DialogTrigger onOpen={() => setOpen(true)}>{children}</DialogTrigger>
      {isOpen && (
        <Dialog
          {...rootProps("purchase", view, props, "refund-modal")}
          ref={ref}
          heading={words.purchaseTitle}
          onClose={close}
        >
          <SettingsContext.Provider value={view.settings}>
            <RefundRoot item={props.item} state={props.state} now={props.now} unstyled={props.unstyled}>
              <ItemPreview name={describeItem(view.item, view.wording)} image={view.item?.image}>
                {!isSellersAlone && <RefundBadge size="sm" variant={isResale ? "subtle" : undefined} />}
              </ItemPreview>
              {isResale && outlook && <ResaleNote resale={outlook.resale} />}
              {!isSellersAlone && <RefundTerms outlook={outlook ?? { resale: "unknown" }} />}
            </RefundRoot>
          </SettingsContext.Provider>
          {price !== undefined && (
            <dl data-refund-part="figures">
              <div data-refund-part="total">
                <dt data-refund-part="term">{words.price}</dt>
                <dd data-refund-part="value">
                  <PriceText price={price} />
                </dd>
              </div>
            </dl>
          )}
          <DialogActions
            cancelLabel={words.cancel}
            onCancel={close}
            confirmLabel={words.confirmPurchase}
            onConfirm={outlook && view.state !== "loading" ? confirm : undefined}
          />
        </Dialog>
      )}
    </>
  );
});
