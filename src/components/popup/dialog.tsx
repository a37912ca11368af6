import { Slot } from "@radix-ui/react-slot";
import {
  type ComponentPropsWithoutRef,
  createContext,
  type ElementType,
  forwardRef,
  type KeyboardEvent as ReactKeyboardEvent,
  type MouseEvent,
  type ReactElement,
  type ReactNode,
  useContext,
  useEffect,
  useId,
  useImperativeHandle,
  useMemo,
  useRef,
  useState,
} from "react";
import { DialogPortal, PlaceContext } from "./dialog-portal.js";
import { focusedElement } from "./dom.js";
import { compose, withEventsKept } from "./events.js";
import { openersOf } from "./hold-focus.js";
import { PortalContext, type PortalProps } from "./portal.js";
import { watchTaps } from "./second-press.js";
import { isComposing } from "./use-escape.js";
import { useModal } from "./use-modal.js";
import { type OpenProps, useOpen } from "./use-open.js";

export type { PortalProps };

type PropsOf<Tag extends ElementType> = ComponentPropsWithoutRef<Tag> & { asChild?: boolean };

export interface RootProps extends OpenProps {
  /** Stands in the page, as in your own drawer: no portal, no overlay, and focus is left alone. */
  inline?: boolean;
  children?: ReactNode;
}

interface DialogState {
  open: boolean;
  setOpen: (open: boolean) => void;
  inline: boolean | undefined;
  titleId: string;
  /** The trigger that was pressed. Safari gives a pressed button no focus. */
  pressed: { current: HTMLElement | null };
  openers: HTMLElement[];
}

const DialogContext = createContext<DialogState | undefined>(undefined);

export function useDialog(): DialogState {
  const dialog = useContext(DialogContext);
  if (!dialog) throw new Error("refundkit: a dialog's parts must be inside its Root.");
  return dialog;
}

export function Root(props: RootProps): ReactElement {
  const [open, setOpen] = useOpen(props);
  const pressed = useRef<HTMLElement | null>(null);
  // While rendering, because a menu that closes as this opens is gone by the first effect.
  const openers = useMemo(
    () => (open && typeof document !== "undefined" ? openersOf(pressed.current ?? focusedElement()) : []),
    [open],
  );
  const dialog = { open, setOpen, inline: props.inline, titleId: useId(), pressed, openers };
  useEffect(() => void (pressed.current = null), [open]);
  useEffect(watchTaps, []);
  return <DialogContext.Provider value={dialog}>{props.children}</DialogContext.Provider>;
}

export const Trigger = forwardRef<HTMLButtonElement, PropsOf<"button">>(function Trigger({ asChild, ...props }, ref) {
  const { open, setOpen, pressed } = useDialog();
  const Tag = asChild ? Slot : "button";
  function press(event: MouseEvent<HTMLButtonElement>): void {
    props.onClick?.(event);
    pressed.current = event.currentTarget;
    if (!event.defaultPrevented) setOpen(true);
    // It may be inside a card that is one big link.
    event.preventDefault();
    event.stopPropagation();
  }
  const type = asChild ? undefined : "button";
  return <Tag type={type} aria-haspopup="dialog" aria-expanded={open} {...props} ref={ref} onClick={press} />;
});

/** Renders its children only while the dialog is open. */
export function Portal(props: PortalProps): ReactNode {
  const { open, setOpen, inline } = useDialog();
  if (!open) return null;
  return inline ? props.children : <DialogPortal {...props} onClose={() => setOpen(false)} />;
}

export const Overlay = forwardRef<HTMLDivElement, PropsOf<"div">>(function Overlay({ asChild, ...props }, ref) {
  const { open, setOpen, inline } = useDialog();
  if (!open) return null;
  if (inline) return asChild ? null : props.children;
  const Tag = asChild ? Slot : "div";
  const onClick = compose(props.onClick, (event) => event.target === event.currentTarget && setOpen(false));
  return <Tag data-state="open" {...withEventsKept({ ...props, onClick })} ref={ref} />;
});

export interface ContentProps extends PropsOf<"div"> {
  /** Prevent the event's default to keep a modal dialog open. */
  onEscapeKeyDown?: (event: KeyboardEvent) => void;
  /** A modal dialog has closed, and what opened it is gone. Gets the element that the dialog was rendered in. */
  onFocusLost?: (place: HTMLElement | null) => void;
}

export const Content = forwardRef<HTMLDivElement, ContentProps>(function Content(props, ref) {
  const { open, inline } = useDialog();
  if (!open) return null;
  return inline ? <InlineContent {...props} ref={ref} /> : <ModalContent {...props} ref={ref} />;
});

const DialogElement = forwardRef<HTMLDivElement, ContentProps>(function DialogElement(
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

const InlineContent = forwardRef<HTMLDivElement, ContentProps>(function InlineContent(props, ref) {
  const { setOpen } = useDialog();
  const onKeyDown = compose(props.onKeyDown, (event) => {
    if (event.key !== "Escape") return;
    if (isComposing(event.nativeEvent)) event.stopPropagation();
    else setOpen(false);
  });
  // It may stand inside a card that is one big link.
  function onClick(event: MouseEvent<HTMLDivElement>): void {
    props.onClick?.(event);
    event.stopPropagation();
    const control = (event.target as Element).closest("a, label, input, summary");
    if (control?.contains(event.currentTarget)) event.preventDefault();
  }
  return <DialogElement {...props} ref={ref} data-inline="" onKeyDown={onKeyDown} onClick={onClick} />;
});

const ModalContent = forwardRef<HTMLDivElement, ContentProps>(function ModalContent(props, ref) {
  const { setOpen, openers } = useDialog();
  const portal = useContext(PortalContext);
  const place = useContext(PlaceContext);
  const [content, setContent] = useState<HTMLDivElement | null>(null);
  useImperativeHandle(ref, () => content!, [content]);
  return (
    <>
      <DialogElement aria-modal {...withEventsKept(props)} dir={props.dir ?? portal.dir} ref={setContent} />
      {content && (
        <Modal
          content={content}
          popup={portal.element ?? content}
          openers={openers}
          onClose={() => setOpen(false)}
          onEscapeKeyDown={props.onEscapeKeyDown}
          onFocusLost={() => props.onFocusLost?.(place)}
        />
      )}
    </>
  );
});

function Modal(props: Parameters<typeof useModal>[0]): null {
  useModal(props);
  return null;
}

export const Title = forwardRef<HTMLHeadingElement, PropsOf<"h2">>(function Title({ asChild, ...props }, ref) {
  const Tag = asChild ? Slot : "h2";
  return <Tag id={useDialog().titleId} {...props} ref={ref} />;
});

export const Close = forwardRef<HTMLButtonElement, PropsOf<"button">>(function Close({ asChild, ...props }, ref) {
  const { setOpen } = useDialog();
  const Tag = asChild ? Slot : "button";
  return <Tag type="button" {...props} ref={ref} onClick={compose(props.onClick, () => setOpen(false))} />;
});
