import { forwardRef } from "react";
import { describeTerms } from "../copy/terms.js";
import { wordsOf } from "../copy/words.js";
import { useOutlook } from "../hooks/use-outlook.js";
import { useView } from "../hooks/use-view.js";
import type { RefundOutlook } from "../state/source.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { PolicyLink } from "./policy-link.js";

export interface RefundTermsProps extends PartProps<"div">, AsChildProps {
  /** What a dry run as the holder found. A live item finds out for itself. */
  outlook?: RefundOutlook;
}

/** The terms in full sentences, for a checkout. They warn if the contract would not pay. */
export const RefundTerms = forwardRef<HTMLDivElement, RefundTermsProps>(function RefundTerms(
  { outlook, ...props },
  ref,
) {
  const view = useView(props);
  const found = useOutlook(view, !outlook);
  const words = wordsOf(view.wording);
  const [first, ...others] = describeTerms(view.state, view.wording);
  return element(
    "div",
    { ...rootProps("terms", view, props), ref },
    (outlook ?? found)?.pays === false && (
      <p data-refund-part="warning" role="alert">
        {words.termsWouldNotPay}
      </p>
    ),
    <p data-refund-part="lead" suppressHydrationWarning>
      {first}
    </p>,
    others.length > 0 && (
      <p data-refund-part="detail" suppressHydrationWarning>
        {others.join(" ")}
      </p>
    ),
    <PolicyLink item={view.item} wording={view.wording} />,
  );
});
