import { forwardRef, type ReactElement, type ReactNode } from "react";
import type { RefundWords } from "../../copy/types.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { Item, type RefundPrice, RefundRoot } from "../../parts.js";
import type { RefundResale, RefundSale } from "../../state/types.js";
import { RefundBadge } from "./badge.js";
import { Reserved } from "./layout.js";
import { ResaleNote } from "./resale-note.js";
import { type AsChildProps, contentOf, type OwnedProps, useClassName, withContent } from "./styled.js";
import { DeadlineTooltip } from "./tooltip.js";

export interface ListingCardProps extends OwnedProps<"article">, AsChildProps {
  /** An amount, or anything that React can show. Default: none. */
  price?: RefundPrice;
  /** Your call to action, such as a PurchaseModal around a button. It inherits the item and sale. Default: none. */
  action?: ReactNode;
  /** Makes the whole card a link: a path, or an http(s) address. Default: none. */
  href?: string;
  /** Your router's link, in place of `href`, such as `<Link href="/items/42" />`. It gets the name. Default: none. */
  link?: ReactElement;
  /** Stands in for the picture, such as `next/image` or a video. Default: the item's `image`. */
  media?: ReactNode;
  /** A line beneath the name, such as the collection or seller. Children follow it. Default: none. */
  metadata?: ReactNode;
  /** A resale gets the subtle badge, and a line that says what its buyer would get. Default: `primary`. */
  sale?: RefundSale;
  /** Whether the right to return passes on in a resale. Default: a live item finds out for itself. */
  resale?: RefundResale;
}

/**
 * A listing that shows its refund terms before any wallet is connected.
 *
 * @example
 * <ListingCard item={item} href="/items/42" price="0.08 ETH" metadata="Dune prints" />
 */
export const ListingCard = forwardRef<HTMLElement, ListingCardProps>(function ListingCard(props, ref) {
  const { item, state, now, unstyled, sale = "primary", resale, price, action, href, link, ...more } = props;
  const { media, metadata, ...rest } = more;
  const { words } = useRefundCopy();
  const content = (
    <>
      <Item.Image>{media}</Item.Image>
      <div data-refund-part="body">
        <Item.Name href={href} asChild={!!link}>
          {link}
        </Item.Name>
        {metadata && <div data-refund-part="metadata">{metadata}</div>}
        <div data-refund-part="terms">
          <DeadlineTooltip>
            <RefundBadge size="sm" variant={sale === "resale" ? "subtle" : undefined} />
          </DeadlineTooltip>
        </div>
        {sale === "resale" && (
          <Reserved part="resale" roomFor={longestResaleLine(words)}>
            <ResaleNote short />
          </Reserved>
        )}
        {contentOf(props)}
        {(price !== undefined || action) && (
          <div data-refund-part="footer">
            <Item.Price price={price} />
            {action && <div data-refund-part="action">{action}</div>}
          </div>
        )}
      </div>
    </>
  );
  return (
    <RefundRoot {...{ item, state, now, unstyled, sale }}>
      <Item.Root
        {...rest}
        outlook={resale && { resale }}
        data-refund="card"
        className={useClassName("refund-part refund-card", props)}
        ref={ref}
      >
        {withContent(props, content)}
      </Item.Root>
    </RefundRoot>
  );
});

/** "{amount}" is about as long as the sum that replaces it. */
function longestResaleLine({
  resaleLinePays,
  resaleLineTransfers,
  resaleLineEnds,
  resaleLineUnknown,
}: RefundWords): string {
  return [resaleLinePays, resaleLineTransfers, resaleLineEnds, resaleLineUnknown].sort(
    (a, b) => b.length - a.length,
  )[0]!;
}
