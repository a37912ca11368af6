import { forwardRef, type ReactNode } from "react";
import { describeResale, describeResaleLine } from "../../copy/terms.js";
import { wordsOf } from "../../copy/words.js";
import { type OutlookProps, type PartSubject, rootAttributes } from "../../hooks/context.js";
import { isChecking } from "../../hooks/use-check.js";
import { type RefundView, useSubscribedView } from "../../hooks/use-view.js";
import type { RefundDisplayState, RefundResale } from "../../state/types.js";
import { element, type PartProps } from "./element.js";
import { useCheckInView } from "./in-view.js";
import { withView } from "./with-view.js";

export interface ResaleNoteState {
  label: string;
  resale: RefundResale | "checking";
  state: RefundDisplayState;
}

export interface ResaleNoteProps extends PartProps<"p", ResaleNoteState>, Omit<PartSubject, "sale">, OutlookProps {
  /** A buyer is told what comes with the item, and a seller what selling gives up. Default: `buyer`. */
  audience?: "buyer" | "seller";
  /** Gives a buyer one short line, as for a card. Default: false. */
  short?: boolean;
}

/**
 * Whether the right to return goes with an item when it is sold on. It draws nothing where there is no such right.
 *
 * @example
 * <ResaleNote item={item} audience="seller" />
 */
export const ResaleNote = withView<HTMLParagraphElement, ResaleNoteProps>(
  function ResaleNote({ audience, short, ...props }, view, forwarded) {
    const ref = useCheckInView(view, forwarded);
    const { state, wording } = view;
    const resale = isChecking(view) ? "checking" : (typeof state === "object" && state.resale) || "unknown";
    if (audience === "seller") return <SellersNote {...props} ref={ref} resale={resale} />;
    const label = short ? describeResaleLine(state, {}, wording) : describeResale(state, {}, wording).join(" ");
    return note({ ...props, ref }, view, resale, label);
  },
  () => "resale",
);

type NoteProps = PartProps<"p", ResaleNoteState>;

/** What is given up is the seller's own right, whatever a buyer would get. */
const SellersNote = forwardRef<HTMLParagraphElement, NoteProps & Pick<ResaleNoteState, "resale">>(function SellersNote(
  { resale, ...props },
  ref,
) {
  const view = useSubscribedView({ sale: null });
  const options = { audience: "seller", resale: resale === "checking" ? "unknown" : resale } as const;
  return note({ ...props, ref }, view, resale, describeResale(view.state, options, view.wording).join(" "));
});

function note(
  props: NoteProps & { ref: unknown },
  view: RefundView,
  resale: ResaleNoteState["resale"],
  words: string | undefined,
): ReactNode {
  if (!words) return null;
  const label = resale === "checking" ? wordsOf(view.wording).loading : words;
  const attributes = { ...rootAttributes("resale-note", view), "data-resale": resale };
  return element("p", attributes, props, label, { label, resale, state: view.state });
}
