import { type ForwardedRef, forwardRef, type ReactElement } from "react";
import { useSettings } from "../../hooks/context.js";
import type { OpenProps } from "../../hooks/react-utils.js";
import * as Dialog from "../popup/dialog.js";
import { ancestorsOf } from "../popup/dom.js";
import { type Attributes, element, type PartProps, pressable, type RenderProps } from "./element.js";
import { rescueFocus } from "./rescue-focus.js";

export { Portal, type PortalProps } from "../popup/dialog.js";

/** What both dialogs' Root takes. */
export interface DialogRootProps extends OpenProps {
  /** Stands it in the page, as in your own drawer: no portal, no overlay, and focus is left alone. Default: false. */
  inline?: boolean;
}

export type OverlayProps = PartProps<"div">;

/** Covers the page behind the dialog. A click on it closes the dialog. */
export const Overlay = forwardRef<HTMLDivElement, OverlayProps>(function Overlay(props, ref) {
  const attributes = { ref, "data-refund-part": "overlay", "data-refund-theme": useSettings().theme };
  return element(Dialog.Overlay, attributes, props, undefined, {});
});

export interface DialogContentProps<State> extends PartProps<"div", State> {
  /** Prevent the event's default to keep the dialog open. Default: none. */
  onEscapeKeyDown?: (event: KeyboardEvent) => void;
}

export function dialogContent<State>(attributes: Attributes, props: RenderProps<State>, state: State): ReactElement {
  const onFocusLost = (place: HTMLElement | null): void => rescueFocus(ancestorsOf(place));
  return element(Dialog.Content, { ...attributes, onFocusLost }, props, undefined, state);
}

/** What a part that shows one label gives to a function child. */
export interface LabelState {
  label: string;
}

/** What a dialog's main button says and does. It is inert with no `press`. */
export interface ConfirmAction extends LabelState {
  kind: "confirm" | "connect" | "recheck";
  press?: () => void;
}

/** The caller's `disabled` holds back the confirmation, and not the way to connect or to check again. */
export function confirmButton<State>(
  { kind, label, press }: ConfirmAction,
  { onClick, disabled, ...props }: PartProps<"button", State & LabelState>,
  ref: ForwardedRef<HTMLButtonElement>,
  state: State,
): ReactElement {
  const action = disabled && kind === "confirm" ? undefined : press;
  const attributes = { ...pressable(onClick, action), ref, disabled: !action, "data-refund-part": "confirm" };
  // An element of the caller's may be one that `disabled` means nothing to.
  const stated = { "data-kind": kind, "aria-disabled": (props.asChild && !action) || undefined };
  return element("button", { ...attributes, ...stated }, props, label, { ...state, label });
}
