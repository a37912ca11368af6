import { type ComponentPropsWithoutRef, forwardRef, type KeyboardEvent, type MouseEvent, useId } from "react";

interface InlineDialogProps extends ComponentPropsWithoutRef<"div"> {
  heading: string;
  onClose: () => void;
}

/** A dialog that stands in the page and needs no Radix. */
export const InlineDialog = forwardRef<HTMLDivElement, InlineDialogProps>(function InlineDialog(
  { heading, onClose, children, ...props },
  ref,
) {
  const titleId = useId();
  const handlers = {
    onKeyDown(event: KeyboardEvent<HTMLDivElement>) {
      props.onKeyDown?.(event);
      if (event.key === "Escape" && !event.defaultPrevented) onClose();
    },
    // It may stand inside a card that is one big link.
    onClick(event: MouseEvent<HTMLDivElement>) {
      props.onClick?.(event);
      event.stopPropagation();
      const control = (event.target as Element).closest("a, label, input");
      if (!event.currentTarget.contains(control)) event.preventDefault();
    },
  };
  return (
    <div role="dialog" aria-labelledby={titleId} tabIndex={-1} {...props} {...handlers} ref={ref} data-inline="">
      <h2 id={titleId} data-refund-part="title">
        {heading}
      </h2>
      {children}
    </div>
  );
});
