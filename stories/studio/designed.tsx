import { type ReactElement, type ReactNode, useMemo } from "react";
import { RefundProvider } from "refundkit";
import { copyOf, type Design } from "./design.js";
import { cssOf } from "./exports.js";

interface DesignedProps {
  /** None: the kit as it comes. */
  design?: Design;
  locale: string;
  children: ReactNode;
}

/** Puts a design's colours and words on all that it holds. */
export function Designed({ design, locale, children }: DesignedProps): ReactElement {
  // eslint-disable-next-line react-hooks/exhaustive-deps -- a change of colour must not render every part again
  const copy = useMemo(() => design && copyOf(design, locale), [design?.words, locale]);
  return (
    <RefundProvider copy={copy}>
      {design && <style>{cssOf(design)}</style>}
      {children}
    </RefundProvider>
  );
}
