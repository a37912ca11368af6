import { Slot } from "@radix-ui/react-slot";
import { createContext, forwardRef, useContext } from "react";
import type { ComponentPropsWithoutRef, ElementType, KeyboardEvent as ReactKeyboardEvent, SyntheticEvent } from "react";

export type PropsOf<Tag extends ElementType> = ComponentPropsWithoutRef<Tag> & { asChild?: boolean };

export interface DialogState {
  open: boolean;
  setOpen: (open: boolean) => void;
  inline: boolean | undefined;
  /** It was to be modal, and stands in the page because the code for that could not be loaded. */
  isFallback: boolean;
  titleId: string;
  /** The trigger that was pressed. Safari gives a pressed button no focus. */
  pressed: { current: HTMLElement | null };
  openers: HTMLElement[];
}

export const DialogContext = createContext<DialogState | undefined>(undefined);

export function useDialog(): DialogState {
  const dialog = useContext(DialogContext);
  if (!dialog) throw new Error("refundkit: a dialog's parts must be inside its Root.");
  return dialog;
}

export interface ContentProps extends PropsOf<"div"> {
  /** Prevent the event's default to keep a modal dialog open. */
  onEscapeKeyDown?: (event: KeyboardEvent) => void;
  /** A modal dialog has closed, and what opened it is gone. Gets the element that the dialog was rendered in. */
  onFocusLost?: (place: HTMLElement | null) => void;
}

/** The element itself, modal or inline. */
export const DialogElement = forwardRef<HTMLDivElement, ContentProps>(function DialogElement(
  { asChild, onEscapeKeyDown: _onEscapeKeyDown, onFocusLost: _onFocusLost, ...props },
  ref,
) {
  const Tag = asChild ? Slot : "div";
  function onKeyDown(event: ReactKeyboardEvent<HTMLDivElement>): void {
    props.onKeyDown?.(event);
    // Enter in a field would submit a host's form that the dialog stands in.
    const { form, type } = event.target as HTMLInputElement;
    const isField = event.target instanceof HTMLInputElement && type !== "button";
    if (event.key === "Enter" && isField && form?.contains(event.currentTarget)) event.preventDefault();
  }
  const { titleId } = useDialog();
  return (
    <Tag
      role="dialog"
      aria-labelledby={titleId}
      tabIndex={-1}
      data-state="open"
      {...props}
      ref={ref}
      onKeyDown={onKeyDown}
    />
  );
});

/** The caller's handler, and then ours unless that one prevented it. */
export function compose<Event extends SyntheticEvent>(
  theirs: ((event: Event) => void) | undefined,
  ours: (event: Event) => void,
): (event: Event) => void {
  return (event) => {
    theirs?.(event);
    if (!event.defaultPrevented) ours(event);
  };
}
