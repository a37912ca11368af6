import { describeTerms } from "../../copy/terms.js";
import { wordsOf } from "../../copy/words.js";
import { type OutlookProps, type PartSubject, rootAttributes } from "../../hooks/context.js";
import { keepCheckedInFull } from "../../hooks/use-check.js";
import type { RefundView } from "../../hooks/use-view.js";
import type { RefundDisplayState } from "../../state/types.js";
import { element, type PartProps } from "./element.js";
import { warningList } from "./figures.js";
import { useInView } from "./in-view.js";
import { PolicyLink } from "./item.js";
import { ResaleNote } from "./resale-note.js";
import { withView } from "./with-view.js";

export interface TermsState {
  /** What a dry run found amiss, or that none could be made. */
  warnings: string[];
  /** The other sentences, the main one first. */
  sentences: string[];
  state: RefundDisplayState;
}

export interface TermsProps extends PartProps<"div", TermsState>, PartSubject, OutlookProps {}

/**
 * The terms in full sentences, with any warning first. On a resale they say whether the right passes on.
 *
 * @example
 * <Terms item={item} sale="primary" />
 */
export const Terms = withView<HTMLDivElement, TermsProps>(function Terms(props, view, forwarded) {
  const terms = termsOf(view);
  const [first, ...others] = terms.sentences;
  const content = (
    <>
      {warningList(terms.warnings)}
      {view.subject.sale === "resale" && <ResaleNote />}
      {first && (
        <p data-refund-part="lead" suppressHydrationWarning>
          {first}
        </p>
      )}
      {others.length > 0 && (
        <p data-refund-part="detail" suppressHydrationWarning>
          {others.join(" ")}
        </p>
      )}
      <PolicyLink />
    </>
  );
  // Terms are few on a page, so a source that cannot answer in bulk is asked too.
  const ref = useInView(forwarded, view.watcher, keepCheckedInFull);
  return element("div", { ...rootAttributes("terms", view), ref }, props, content, terms);
});

export function termsOf({ state, wording }: RefundView): TermsState {
  const { termsWouldNotPay, termsNotChecked, reasonSellerCannotPay, reasonLocked } = wordsOf(wording);
  const alarming = [termsWouldNotPay, termsNotChecked, reasonSellerCannotPay, reasonLocked];
  const all = describeTerms(state, wording);
  const warnings = all.filter((sentence) => alarming.includes(sentence));
  return { warnings, sentences: all.filter((sentence) => !warnings.includes(sentence)), state };
}
