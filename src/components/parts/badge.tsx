import { forwardRef, type ReactElement } from "react";
import { type BadgeText, describeBadge } from "../../copy/badge.js";
import { type PartSubject, rootAttributes } from "../../hooks/context.js";
import type { RefundDisplayState } from "../../state/types.js";
import { element, type PartProps } from "./element.js";
import { useCheckInView } from "./in-view.js";
import { inOwnRoot, useRootView } from "./root.js";

export interface BadgeState extends BadgeText {
  state: RefundDisplayState;
}

export interface BadgeProps extends PartProps<"span", BadgeState>, PartSubject {}

/**
 * The refund terms at a glance. It needs no wallet, and a dry run confirms or corrects it while it is in view.
 *
 * @example
 * <Badge item={item}>{({ label, tone }) => <MyChip tone={tone}>{label}</MyChip>}</Badge>
 */
export const Badge = forwardRef<HTMLSpanElement, BadgeProps>(function BadgePart(props, forwarded): ReactElement {
  const view = useRootView(props);
  const ref = useCheckInView(view, forwarded);
  if (!view) return inOwnRoot(Badge, props, forwarded);

  const { state } = view;
  const { label, detail, tone } = describeBadge(state, view.wording);
  const attributes = rootAttributes("badge", view);
  // A server's ICU and a browser's can space one date differently.
  Object.assign(attributes, { ref, "data-tone": tone, suppressHydrationWarning: true });
  // No bare text beside an element: a page translator replaces it, and React could then not remove it.
  const words = detail ? (
    <>
      <span suppressHydrationWarning>{label}</span>
      <Detail>{detail}</Detail>
    </>
  ) : (
    label
  );
  return element("span", attributes, props, words, { label, detail, tone, state });
});

/** What follows a label, set off from it even with no stylesheet. */
export function Detail({ children }: { children: string }): ReactElement {
  return (
    <>
      <span data-refund-part="separator"> · </span>
      <span data-refund-part="detail" suppressHydrationWarning>
        {children}
      </span>
    </>
  );
}
