import { cva } from "class-variance-authority";
import { forwardRef, type ReactElement } from "react";
import { describeBadge } from "../copy/badge.js";
import { type RefundView, useView } from "../hooks/use-view.js";
import { Leaf } from "./leaf.js";
import { type Markup, renderContent, writeMarkup } from "./markup.js";
import { type AsChildProps, element, type PartProps, SIZES, statusOf, stepOf } from "./part.js";
import { type LeafKind, markedRoot, type RenderedProps, useLeaf } from "./use-leaf.js";

const badge = cva("refund-badge", {
  variants: {
    size: SIZES,
    variant: { solid: "", subtle: "refund-badge-subtle" },
  },
});

export interface RefundBadgeProps extends PartProps<"span">, AsChildProps {
  size?: "sm" | "md" | "lg";
  /** `subtle` is for resale listings. */
  variant?: "solid" | "subtle";
}

function markupOf({ state, wording }: RefundView): Markup {
  const { label, detail, tone } = describeBadge(state, wording);
  return {
    attributes: { "data-status": statusOf(state), "data-step": stepOf(state), "data-tone": tone },
    content: detail ? [{ content: label }, { attributes: { "data-refund-part": "detail" }, content: detail }] : label,
  };
}

class BadgeLeaf extends Leaf {
  protected show(node: Element, view: RefundView): void {
    writeMarkup(node, markupOf(view));
  }
}

const BADGE: LeafKind = { name: "badge", Leaf: BadgeLeaf, markupOf };

/** The refund terms at a glance. It needs no wallet. */
export const RefundBadge = forwardRef<HTMLSpanElement, RefundBadgeProps>(function RefundBadge(props, ref) {
  const { size, variant } = props;
  const look = size || variant ? badge({ size, variant }) : "refund-badge";
  return useLeaf(BADGE, props, ref, look) ?? <RenderedBadge props={props} forwarded={ref} variant={look} />;
});

function RenderedBadge({ props, forwarded, variant }: RenderedProps): ReactElement {
  const view = useView(props);
  const markup = markupOf(view);
  const root = markedRoot("badge", view, props, variant, markup);
  return element("span", { ...root, ref: forwarded }, ...renderContent(markup));
}
