import { cva } from "class-variance-authority";
import { forwardRef } from "react";
import { describeBadge } from "../copy/badge.js";
import { useView } from "../hooks/use-view.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";

const badge = cva("refund-badge", {
  variants: {
    size: { sm: "refund-small", md: "", lg: "refund-large" },
    variant: { solid: "", subtle: "refund-badge-subtle" },
  },
});

export interface RefundBadgeProps extends PartProps<"span">, AsChildProps {
  size?: "sm" | "md" | "lg";
  /** `subtle` is for resale listings. */
  variant?: "solid" | "subtle";
}

/** The refund terms at a glance. It needs no wallet. */
export const RefundBadge = forwardRef<HTMLSpanElement, RefundBadgeProps>(function RefundBadge(props, ref) {
  const view = useView(props);
  const { size, variant } = props;
  const { label, detail, tone } = describeBadge(view.state, view.wording);
  const root = rootProps("badge", view, props, size || variant ? badge({ size, variant }) : "refund-badge");
  root.ref = ref;
  root["data-tone"] = tone;
  // A server's ICU and a browser's can space one date differently.
  root.suppressHydrationWarning = true;
  if (!detail) return element("span", root, label);
  return element(
    "span",
    root,
    <span>{label}</span>,
    " ",
    <span data-refund-part="detail" suppressHydrationWarning>
      {detail}
    </span>,
  );
});
