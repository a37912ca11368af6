import { forwardRef } from "react";
import { ResaleNote as Note, type ResaleNoteProps as NoteProps } from "../../parts.js";
import type { RefundResale } from "../../state/types.js";
import { type AsChildProps, type OwnedProps, usePartProps } from "./styled.js";

export interface ResaleNoteProps extends OwnedProps<"p">, AsChildProps, Pick<NoteProps, "audience" | "short"> {
  /** Whether the right to return passes on. Default: a live item finds out for itself. */
  resale?: RefundResale;
}

/**
 * Tells a buyer whether the right to return comes with the item, or a seller what selling gives up.
 *
 * @example
 * <ResaleNote item={item} audience="seller" />
 */
export const ResaleNote = forwardRef<HTMLParagraphElement, ResaleNoteProps>(function ResaleNote(
  { resale, ...props },
  ref,
) {
  return <Note {...usePartProps("refund-part refund-resale-note", props)} outlook={resale && { resale }} ref={ref} />;
});
