import { Slot } from "@radix-ui/react-slot";
import { forwardRef, useEffect, useId, useImperativeHandle, useMemo, useRef, useState } from "react";
import type { MouseEvent, ReactElement, ReactNode } from "react";
import { type OpenProps, useOpen } from "../../hooks/react-utils.js";
import { chunk, useChunk } from "../../hooks/use-chunk.js";
import { compose, type ContentProps, DialogContext, DialogElement, type PropsOf, useDialog } from "./dialog-element.js";
import { focusedElement, isComposing, moveFocus } from "./dom.js";
import type { PortalProps } from "./portal.js";
import { watchTaps } from "./second-press.js";

export type { PortalProps };

export interface RootProps extends OpenProps {
  /** Stands in the page, as in your own drawer: no portal, no overlay, and focus is left alone. */
  inline?: boolean;
  children?: ReactNode;
}

const modalChunk = chunk(() => import("./dialog-modal.js"));

/** Loads the code of a modal dialog ahead of its opening. After a failure, the next call tries again. */
export async function loadDialog(): Promise<boolean> {
  return !!(await modalChunk.load());
}

export function Root(props: RootProps): ReactElement {
  const [open, setOpen] = useOpen(props);
  const pressed = useRef<HTMLElement | null>(null);
  // While rendering, because a menu that closes as this opens is gone by the first effect.
  const openers = useMemo(
    () => (open && typeof document !== "undefined" ? openersOf(pressed.current ?? focusedElement()) : []),
    [open],
  );
  useEffect(() => void (props.inline || loadDialog()), [props.inline]);
  const [, hasFailed] = useChunk(modalChunk, open && !props.inline);
  // For all of this opening: code that came late would take the dialog from under the buyer's hands.
  const [isFallback, setFallback] = useState(false);
  if (isFallback ? !open : open && hasFailed) setFallback(!isFallback);
  const dialog = { open, setOpen, inline: props.inline || isFallback, isFallback, titleId: useId(), pressed, openers };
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
  const modal = modalChunk.loaded;
  if (!open) return null;
  return inline ? props.children : modal && <modal.DialogPortal {...props} onClose={() => setOpen(false)} />;
}

export const Overlay = forwardRef<HTMLDivElement, PropsOf<"div">>(function Overlay(props, ref) {
  const { open, inline } = useDialog();
  const modal = modalChunk.loaded;
  if (!open) return null;
  if (inline) return props.asChild ? null : props.children;
  return modal && <modal.ModalOverlay {...props} ref={ref} />;
});

export const Content = forwardRef<HTMLDivElement, ContentProps>(function Content(props, ref) {
  const { open, inline } = useDialog();
  const modal = modalChunk.loaded;
  if (!open) return null;
  return inline ? <InlineContent {...props} ref={ref} /> : modal && <modal.ModalContent {...props} ref={ref} />;
});

const InlineContent = forwardRef<HTMLDivElement, ContentProps>(function InlineContent(props, ref) {
  const { setOpen, isFallback, openers } = useDialog();
  const content = useRef<HTMLDivElement>(null);
  useImperativeHandle(ref, () => content.current!, []);
  useEffect(() => {
    if (!isFallback) return;
    content.current?.focus();
    return () => openers.forEach((each) => focusedElement() || moveFocus(each));
  }, [isFallback, openers]);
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
  return <DialogElement {...props} ref={content} data-inline="" onKeyDown={onKeyDown} onClick={onClick} />;
});

export const Title = forwardRef<HTMLHeadingElement, PropsOf<"h2">>(function Title({ asChild, ...props }, ref) {
  const Tag = asChild ? Slot : "h2";
  return <Tag id={useDialog().titleId} {...props} ref={ref} />;
});

export const Close = forwardRef<HTMLButtonElement, PropsOf<"button">>(function Close({ asChild, ...props }, ref) {
  const { setOpen } = useDialog();
  const Tag = asChild ? Slot : "button";
  return <Tag type="button" {...props} ref={ref} onClick={compose(props.onClick, () => setOpen(false))} />;
});

/** Where focus can go back to, best first. A menu's item goes with its menu, so the menu's button comes next. */
function openersOf(opener: HTMLElement | null): HTMLElement[] {
  if (!opener) return [];
  const id = opener.closest("[role=menu]")?.id;
  const buttons = (opener.getRootNode() as ParentNode).querySelectorAll<HTMLElement>("[aria-haspopup][aria-controls]");
  return [opener, ...[...buttons].filter((each) => each.getAttribute("aria-controls") === id)];
}
