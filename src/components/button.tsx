import { cva } from "class-variance-authority";
import {
  cloneElement,
  forwardRef,
  isValidElement,
  type MouseEvent,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from "react";
import { type ButtonText, describeButton } from "../copy/button.js";
import { useDryRun } from "../hooks/use-dry-run.js";
import { type RefundView, useView } from "../hooks/use-view.js";
import type { RefundPlan } from "../state/types.js";
import { ConfirmModal } from "./confirm-modal.js";
import { dialogChunk } from "./dialog.js";
import { useFocusRescue } from "./focus.js";
import { type AsChildProps, element, isText, type PartProps, rootProps, SIZES } from "./part.js";
import { useVisible } from "./use-visible.js";

const button = cva("refund-button", {
  variants: {
    size: SIZES,
    variant: { solid: "", outline: "refund-button-outline" },
  },
});

export interface RefundButtonProps extends PartProps<"button">, AsChildProps {
  size?: "sm" | "md" | "lg";
  variant?: "solid" | "outline";
  /** Called in place of opening ConfirmModal. */
  onRequest?: () => void;
  /** For the controlled form's ConfirmModal. */
  plan?: RefundPlan;
  /** For the controlled form's ConfirmModal. */
  onConfirm?: (plan: RefundPlan) => void;
}

/** "Request return", only once a dry run has passed. Otherwise the reason, "Final sale", or nothing. */
export const RefundButton = forwardRef<HTMLButtonElement, RefundButtonProps>(function RefundButton(
  { size, variant, onRequest, plan, onConfirm, ...props },
  forwarded,
) {
  const view = useView(props);
  const { store, item, state, settings } = view;
  const text = offered(describeButton(state, view.wording), view);
  const [ref, isVisible] = useVisible(useFocusRescue(forwarded));
  // A rejected return may show nothing here to observe, and still needs the dry run for its retry.
  useDryRun(view, isVisible || view.result.status === "rejected");
  // Nothing until first opened, so that a list of buttons mounts no dialogs. It is for one item, and goes with it.
  const subject = store ? view.watcher : undefined;
  const [dialog, setDialog] = useState<{ subject: unknown; isOpen: boolean }>();
  const isOpen = dialog && dialog.subject === subject ? dialog.isOpen : undefined;
  if (dialog && isOpen === undefined) setDialog(undefined);
  const setOpen = (next: boolean): void => setDialog({ subject, isOpen: next });
  const retrying = useRef(new Set<unknown>());
  const detailId = useId();

  const mayOpen = text?.kind === "request" && !onRequest;
  useEffect(() => void (mayOpen && dialogChunk.load()), [mayOpen]);

  async function retry(): Promise<void> {
    if (retrying.current.has(subject)) return;
    retrying.current.add(subject);
    const ending = await store?.retry(item!).catch(() => null);
    retrying.current.delete(subject);
    if (!ending) setOpen(true);
  }

  const actions: Partial<Record<ButtonText["kind"], () => unknown>> = {
    request: onRequest ?? (() => setOpen(true)),
    retry: onRequest ?? retry,
    recheck: () => store?.refresh(item),
    connect: settings.onConnect,
  };
  const action = text && actions[text.kind];

  function press(event: MouseEvent<HTMLButtonElement>): void {
    if (action) props.onClick?.(event);
    if (!event.defaultPrevented) action?.();
    // Inside a card that is one big link, or a form, the press is for this button alone.
    event.preventDefault();
    event.stopPropagation();
  }

  let content: ReactNode = null;
  if (state === "loading" || (text && !isPressable(text, view))) {
    const {
      asChild: _asChild,
      children: _children,
      onClick: _onClick,
      disabled: _disabled,
      type: _type,
      ...rest
    } = props;
    const isFinal = text?.kind === "final";
    content = element(
      "span",
      { ...rootProps("button", view, rest, "refund-button-note"), ref, "data-kind": text?.kind },
      <span data-refund-part={isFinal ? "lead" : "text"}>{text?.kind === "recheck" ? text.detail : text?.label}</span>,
      isFinal && text.detail && " ",
      isFinal && text.detail && (
        <span data-refund-part="detail" suppressHydrationWarning>
          {text.detail}
        </span>
      ),
    );
  } else if (text) {
    const describedBy = [props["aria-describedby"], text.detail && detailId].filter(Boolean).join(" ");
    const root = rootProps("button", view, props, button({ size, variant }));
    const attributes = {
      type: "button",
      ...root,
      ref,
      "data-kind": text.kind,
      // Not `disabled`: it must keep focus, and be reachable to say why.
      "aria-disabled": !action || undefined,
      "aria-busy": text.kind === "busy" || undefined,
      "aria-describedby": describedBy || undefined,
      onClick: press,
    };
    content = element("button", { ...attributes, children: childrenFor(text, props) }, labelFor(text, props));
  }

  const reason = text && isPressable(text, view) && text.detail;
  const { className: reasonClass, dir, lang } = rootProps("reason", view, {});
  return (
    <>
      {content}
      {reason && (
        <span id={detailId} className={reasonClass} dir={dir} lang={lang} data-refund-part="reason">
          {reason}
        </span>
      )}
      {isOpen !== undefined && (
        <ConfirmModal
          item={props.item}
          state={props.state}
          now={props.now}
          unstyled={props.unstyled}
          plan={store ? undefined : plan}
          onConfirm={onConfirm}
          open={isOpen}
          onOpenChange={setOpen}
        />
      )}
    </>
  );
});

function offered(text: ButtonText | undefined, { settings }: RefundView): ButtonText | undefined {
  return text?.kind === "connect" && !settings.onConnect ? undefined : text;
}

/** Checking again helps only a live item, and only where the fault can pass. */
function isPressable({ kind }: ButtonText, { store, result }: RefundView): boolean {
  if (kind === "recheck") return !!store && (!!result.state || result.error?.code === "unreachable");
  return kind !== "checking" && kind !== "final";
}

function ownContent({ asChild, children }: RefundButtonProps): ReactNode {
  return asChild && isValidElement<{ children?: ReactNode }>(children) ? children.props.children : children;
}

/** A caller's own text stands in for "Request return", and for nothing else. */
function labelFor({ kind, label }: ButtonText, props: RefundButtonProps): string | undefined {
  return kind === "request" && isText(ownContent(props)) ? undefined : label;
}

function childrenFor({ kind }: ButtonText, props: RefundButtonProps): ReactNode {
  if (kind === "request" || !isText(ownContent(props))) return props.children;
  return isValidElement(props.children) ? cloneElement(props.children, undefined, null) : null;
}
