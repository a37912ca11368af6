import { cva } from "class-variance-authority";
import { forwardRef } from "react";
import { describeBadge } from "../copy/badge.js";
import type { Feed } from "../hooks/use-view.js";
import { type AsChildProps, element, type PartProps, SIZES, statusOf, stepOf } from "./part.js";
import { type LeafKind, type Look, useLeaf } from "./use-leaf.js";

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

const BADGE: LeafKind<Feed, Look & { label: string; detail?: string }> = {
  name: "badge",
  feedOf: (watcher) => watcher,
  lookOf({ state, wording }) {
    const { label, detail, tone } = describeBadge(state, wording);
    const attributes = { "data-status": statusOf(state), "data-step": stepOf(state), "data-tone": tone };
    return { text: detail ? undefined : label, attributes, label, detail };
  },
};

/** The refund terms at a glance. It needs no wallet. */
export const RefundBadge = forwardRef<HTMLSpanElement, RefundBadgeProps>(function RefundBadge(props, ref) {
  const { size, variant } = props;
  const { look, root } = useLeaf(BADGE, props, ref, size || variant ? badge({ size, variant }) : "refund-badge");
  if (!look.detail) return element("span", root, look.label);
  return element(
    "span",
    root,
    <span>{look.label}</span>,
    " ",
    <span data-refund-part="detail" suppressHydrationWarning>
      {look.detail}
    </span>,
  );
});
