import { forwardRef } from "react";
import { rootAttributes } from "../../hooks/context.js";
import { requireSubject, useSubscribedView } from "../../hooks/use-view.js";
import { TooltipPopup, type TooltipPopupProps } from "../popup/tooltip-popup.js";
import { element, type RenderProps } from "./element.js";
import { useCheckInView } from "./in-view.js";
import { Terms, termsOf, type TermsState } from "./terms.js";

export type TermsPopupProps = Omit<TooltipPopupProps, "children"> & RenderProps<TermsState>;

/** An open tooltip. With the terms' words it is a chunk of its own, loaded on the first hover. */
export const TermsPopup = forwardRef<HTMLDivElement, TermsPopupProps>(function TermsPopup(props, forwarded) {
  const view = requireSubject(useSubscribedView({}));
  const attributes = { ...rootAttributes("tooltip", view), ref: useCheckInView(view, forwarded) };
  return element(TooltipPopup, attributes, props, <Terms />, termsOf(view));
});
