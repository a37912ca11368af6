import { forwardRef } from "react";
import { describeResale } from "../copy/terms.js";
import { wordsOf } from "../copy/words.js";
import { useOutlook } from "../hooks/use-outlook.js";
import { useView } from "../hooks/use-view.js";
import type { RefundResale } from "../state/types.js";
import { type AsChildProps, element, type PartProps, rootProps } from "./part.js";
import { useVisible } from "./use-visible.js";

export interface ResaleNoteProps extends PartProps<"p">, AsChildProps {
  /** Default: `buyer`. */
  audience?: "buyer" | "seller";
  /** Whether the right to return passes on. A live item finds out for itself. */
  resale?: RefundResale;
}

/** Tells a buyer whether the right to return comes with the item, or a seller what selling gives up. */
export const ResaleNote = forwardRef<HTMLParagraphElement, ResaleNoteProps>(function ResaleNote(
  { audience, resale: given, ...props },
  forwarded,
) {
  const view = useView(props);
  const [ref, isVisible] = useVisible(forwarded);
  const outlook = useOutlook(view, !given && !!isVisible);
  const resale = given ?? outlook?.resale;
  const sentences = describeResale(view.state, { resale: resale ?? "unknown", audience }, view.wording);
  if (!sentences.length) return null;
  return element(
    "p",
    { ...rootProps("resale-note", view, props), ref, "data-resale": resale ?? "checking" },
    resale ? sentences.join(" ") : wordsOf(view.wording).loading,
  );
});
