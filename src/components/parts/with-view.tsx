import {
  type ForwardedRef,
  forwardRef,
  type ForwardRefExoticComponent,
  type PropsWithoutRef,
  type ReactNode,
  type RefAttributes,
  useContext,
} from "react";
import type { OutlookProps, PartSubject } from "../../hooks/context.js";
import { type RefundView, requireSubject, useSubject, ViewContext, type ViewSubject } from "../../hooks/use-view.js";
import { withOutlook } from "../../state/trials.js";
import { inOwnRoot, useRootView } from "./root.js";

/**
 * Makes a part that takes its subject from its props or from the RefundRoot around it.
 * `saleOf` is for a part that is always about one side: null is the account's own holding, even on a listing's card.
 */
export function withView<Element extends HTMLElement, Props extends object>(
  render: (props: Props, view: RefundView, ref: ForwardedRef<Element>) => ReactNode,
  saleOf?: (given: PartSubject["sale"]) => PartSubject["sale"],
): ForwardRefExoticComponent<PropsWithoutRef<Props> & RefAttributes<Element>> {
  const Inner = forwardRef<Element, object>((props, ref) =>
    render(props as Props, requireSubject(useContext(ViewContext)!), ref),
  );
  const Part = forwardRef<Element, Props>((props, ref) => {
    const { outlook, ...subject } = props as ViewSubject & OutlookProps;
    const { sale } = useSubject(subject);
    if (saleOf) subject.sale = saleOf(sale);
    if (outlook) subject.amend = (state, soldAs) => withOutlook(state, outlook, soldAs);
    if (!useRootView(subject)) return inOwnRoot(Inner, subject, ref as ForwardedRef<HTMLElement>);
    const { sale: _sale, ...rest } = subject;
    return <Inner {...rest} ref={ref} />;
  });
  Part.displayName = render.name;
  return Part;
}
