import { forwardRef, type ReactNode } from "react";
import { describeBadge } from "../copy/badge.js";
import { describeItem } from "../copy/plan.js";
import { wordsOf } from "../copy/words.js";
import { SettingsContext } from "../hooks/context.js";
import { useBuyersView } from "../hooks/use-buyers-view.js";
import { useView } from "../hooks/use-view.js";
import type { RefundResale } from "../state/types.js";
import { RefundBadge } from "./badge.js";
import { ItemImage } from "./item-preview.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { type Price, PriceText } from "./price.js";
import { ResaleNote } from "./resale-note.js";
import { Reserved } from "./reserved.js";
import { RefundRoot } from "./root.js";
import { DeadlineTooltip } from "./tooltip.js";

export interface ListingCardProps extends PartProps<"article">, AsChildProps {
  price?: Price;
  /** The host's call to action, such as a PurchaseModal around a button. It inherits the card's item. */
  action?: ReactNode;
  /** Makes the whole card a link: a path, or an http(s) address. */
  href?: string;
  /** A resale gets the subtle badge and a ResaleNote. Default: `primary`. */
  sale?: "primary" | "resale";
  /** For a controlled resale: whether the right to return passes on. */
  resale?: RefundResale;
}

/** A listing that shows its refund terms before any wallet is connected. */
export const ListingCard = forwardRef<HTMLElement, ListingCardProps>(function ListingCard(
  { price, action, href, sale, resale, ...props },
  ref,
) {
  const view = useBuyersView(useView(props));
  const name = <bdi>{describeItem(view.item, view.wording)}</bdi>;
  const words = wordsOf(view.wording);
  const isResale = sale === "resale";
  return (
    <RefundRoot item={props.item} state={props.state} now={props.now} unstyled={props.unstyled}>
      {element(
        "article",
        { ...rootProps("card", view, props), ref, "data-tone": describeBadge(view.state, view.wording).tone },
        <ItemImage src={view.item?.image} />,
        <div data-refund-part="body">
          {href && isSafeLink(href) ? (
            <a data-refund-part="name" href={href}>
              {name}
            </a>
          ) : (
            <span data-refund-part="name">{name}</span>
          )}
          <SettingsContext.Provider value={view.settings}>
            <div data-refund-part="terms">
              <DeadlineTooltip>
                <RefundBadge size="sm" variant={isResale ? "subtle" : undefined} />
              </DeadlineTooltip>
            </div>
            {isResale && (
              <Reserved part="resale" roomFor={`${words.resaleUnknown} ${words.resaleOriginalAmount}`}>
                <ResaleNote resale={resale} />
              </Reserved>
            )}
          </SettingsContext.Provider>
          {(price !== undefined || action) && (
            <div data-refund-part="footer">
              <span data-refund-part="price">
                <PriceText price={price} />
              </span>
              {action && <div data-refund-part="action">{action}</div>}
            </div>
          )}
        </div>,
      )}
    </RefundRoot>
  );
});

function isSafeLink(href: string): boolean {
  try {
    return /^https?:$/.test(new URL(href, "https://relative.invalid").protocol);
  } catch {
    return false;
  }
}
