import { forwardRef, useContext, useState } from "react";
import { type BadgeText, describeBadge } from "../../copy/badge.js";
import { describeItem } from "../../copy/plan.js";
import { webUrl } from "../../copy/web-url.js";
import { type OutlookProps, type PartSubject, rootAttributes } from "../../hooks/context.js";
import { useRefundCopy } from "../../hooks/use-refund-copy.js";
import { ViewContext } from "../../hooks/use-view.js";
import type { RefundDisplayState, RefundItem } from "../../state/types.js";
import { element, type PartProps } from "./element.js";
import { PriceText, type RefundPrice } from "./figures.js";
import { useCheckInView } from "./in-view.js";
import { withView } from "./with-view.js";

interface ItemProps {
  /** Default: the item of the root around. */
  item?: RefundItem;
}

function useItem(own: RefundItem | undefined): RefundItem | undefined {
  const view = useContext(ViewContext);
  return own ?? view?.subject.item;
}

export interface RootState {
  item?: RefundItem;
  state: RefundDisplayState;
  tone: BadgeText["tone"];
}

export interface RootProps extends PartProps<"article", RootState>, PartSubject, OutlookProps {}

/**
 * An element about one item, such as a card. It gives the item to every part inside, and has it checked while in view.
 *
 * @example
 * <Item.Root item={item} sale="resale">
 *   <Item.Image />
 *   <Item.Name href="/items/42" />
 *   <Badge />
 * </Item.Root>
 */
export const Root = /* @__PURE__ */ withView<HTMLElement, RootProps>(function ItemRoot(props, view, forwarded) {
  const { state, subject } = view;
  const { tone } = describeBadge(state, view.wording);
  const attributes = { ...rootAttributes("item", view), ref: useCheckInView(view, forwarded), "data-tone": tone };
  return element("article", attributes, props, null, { item: subject.item, state, tone });
});

export interface ImageProps extends PartProps<"span", { src?: string }>, ItemProps {}

/** The item's picture, or in its place the children. One that is missing or broken leaves an empty tile. */
export const Image = /* @__PURE__ */ forwardRef<HTMLSpanElement, ImageProps>(function ItemImage(
  { item, ...props },
  ref,
) {
  const src = useItem(item)?.image;
  const [broken, setBroken] = useState<string>();
  // The name beside it says what it shows.
  const image = src && src !== broken && (
    <img
      data-refund-part="image"
      src={src}
      alt=""
      loading="lazy"
      referrerPolicy="no-referrer"
      onError={() => setBroken(src)}
    />
  );
  // An element that stands in for the tile is the picture itself.
  return element("span", { ref, "data-refund-part": "media" }, props, props.asChild ? undefined : image, { src });
});

export interface NameProps extends PartProps<"span", { name: string }>, ItemProps {
  /** Makes it a link: a path, or an http(s) address. Default: none. */
  href?: string;
}

/** The item's name, cut to length, or else its number. */
export const Name = /* @__PURE__ */ forwardRef<HTMLElement, NameProps>(function ItemName(
  { item, href, ...props },
  ref,
) {
  const name = describeItem(useItem(item), useRefundCopy());
  const link = href && isSafeLink(href) ? { href } : undefined;
  return element(link ? "a" : "span", { ...link, ref, "data-refund-part": "name" }, props, <bdi>{name}</bdi>, { name });
});

function isSafeLink(href: string): boolean {
  try {
    return /^https?:$/.test(new URL(href, "https://relative.invalid").protocol);
  } catch {
    return false;
  }
}

export interface PriceProps extends PartProps<"span"> {
  /** An amount, or anything that React can show. Default: none. */
  price?: RefundPrice;
}

/** What the buyer pays. */
export const Price = /* @__PURE__ */ forwardRef<HTMLSpanElement, PriceProps>(function ItemPrice(
  { price, ...props },
  ref,
) {
  return element("span", { ref, "data-refund-part": "price" }, props, <PriceText price={price} />, {});
});

export interface PolicyLinkProps extends PartProps<"a", { label: string; href: string }>, ItemProps {}

/** A link to the item's `policyUrl`, if that is an http(s) address. */
export const PolicyLink = /* @__PURE__ */ forwardRef<HTMLAnchorElement, PolicyLinkProps>(function ItemPolicyLink(
  { item, ...props },
  ref,
) {
  const href = webUrl(useItem(item)?.policyUrl);
  const label = useRefundCopy().words.readPolicy;
  if (!href) return null;
  const attributes = { ref, href, target: "_blank", rel: "noreferrer", "data-refund-part": "link" };
  return element("a", attributes, props, label, { label, href });
});
