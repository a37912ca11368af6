import { cva } from "class-variance-authority";
import { Children, forwardRef, type ReactNode } from "react";
import { useChunk } from "../../hooks/use-chunk.js";
import { useSubject } from "../../hooks/use-view.js";
import { ReturnAction } from "../../parts.js";
import { confirmDialog, ConfirmModal, type ConfirmModalProps } from "./confirm-modal.js";
import { afterContent, type AsChildProps, contentOf, isText, type OwnedProps, SIZES } from "./styled.js";
import { useClassName, withContent } from "./styled.js";

const button = cva("refund-part refund-button", {
  variants: {
    size: SIZES,
    variant: { solid: "", outline: "refund-button-outline" },
  },
});

export interface RefundButtonProps
  extends OwnedProps<"button">, AsChildProps, Pick<ConfirmModalProps, "plan" | "note" | "onConfirm"> {
  /** Default: `md`. */
  size?: "sm" | "md" | "lg";
  /** Default: `solid`. */
  variant?: "solid" | "outline";
  /** Called in place of opening ConfirmModal. Default: none. */
  onRequest?: () => void;
}

/**
 * "Request return", only once a dry run has passed. Otherwise the reason, "Final sale", or nothing.
 *
 * @example
 * <RefundButton item={item} variant="outline" />
 */
export const RefundButton = forwardRef<HTMLButtonElement, RefundButtonProps>(function RefundButton(props, ref) {
  const { item, state, now, unstyled, size, variant, onRequest, plan, note, onConfirm, ...rest } = props;
  const buttonClass = useClassName(button({ size, variant }), props);
  const noteClass = useClassName("refund-part refund-button-note", props);
  const reasonClass = useClassName("refund-part refund-reason", { unstyled });
  const { state: given } = useSubject(props);
  return (
    <ReturnAction.Root item={item} state={state} now={now} onRequest={onRequest}>
      {({ isButton, kind, open, setOpen }) => (
        <>
          <ReturnAction.Button
            {...rest}
            ref={ref}
            className={isButton || (props.asChild && (!kind || kind === "checking")) ? buttonClass : noteClass}
          >
            {(shown) =>
              shown.isButton ? labelled(props, kind === "request", shown.defaultChildren) : shown.defaultChildren
            }
          </ReturnAction.Button>
          <ReturnAction.Reason className={reasonClass} />
          {kind === "request" && !onRequest && <Preload />}
          {open !== undefined && (
            <ConfirmModal {...{ unstyled, note, onConfirm, open }} plan={given && plan} onOpenChange={setOpen} />
          )}
        </>
      )}
    </ReturnAction.Root>
  );
});

/** So that the first press does not wait for the dialog's code. */
function Preload(): null {
  useChunk(confirmDialog, true);
  return null;
}

/** A caller's own text stands in for "Request return", and for nothing else. */
function labelled(props: RefundButtonProps, isRequest: boolean, words: ReactNode): ReactNode {
  const own = contentOf(props);
  if (!isText(own)) return afterContent(props, words);
  // As one text, which React can still replace after a page translator has.
  return withContent(props, isRequest ? Children.toArray(own).join("") : words);
}
