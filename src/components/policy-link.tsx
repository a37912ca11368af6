import type { ReactElement } from "react";
import { webUrl } from "../copy/untrusted.js";
import { wordsOf } from "../copy/words.js";
import type { RefundView } from "../hooks/use-view.js";

export function PolicyLink({ item, wording }: Pick<RefundView, "item" | "wording">): ReactElement | null {
  const href = webUrl(item?.policyUrl);
  if (!href) return null;
  return (
    <a data-refund-part="link" href={href} target="_blank" rel="noreferrer">
      {wordsOf(wording).readPolicy}
    </a>
  );
}
