import { createContext, useContext, useRef, useState } from "react";
import { type ButtonText, describeButton } from "../copy/button.js";
import { RefundError } from "../state/error.js";
import type { RefundDisplayState, RefundItem } from "../state/types.js";
import type { RefundSettings } from "./context.js";
import { useCheck } from "./use-check.js";
import { type RefundView, useView } from "./use-view.js";

export interface UseRefundActionOptions {
  /** Called for "Request return" and "Try again", in place of opening a dialog. Default: none. */
  onRequest?: () => void;
}

/** What stands where the button goes. `kind` and `label` are left out where nothing does. */
export interface ReturnActionState extends Partial<ButtonText> {
  state: RefundDisplayState;
  /** It is a button, though perhaps one that does nothing now. Otherwise the words are plain text. */
  isButton: boolean;
  canPress: boolean;
  /** Does what the label says: asks for the dialog, sends again, checks again or connects. */
  press(): void;
  /** The buyer has asked for the dialog. Left out until they first do, so that a list need mount no dialogs. */
  open?: boolean;
  setOpen(open: boolean): void;
}

/** The ReturnDialog.Root around, which a button for the same item opens. */
export const EnclosingDialogContext = createContext<{ key: string | undefined; open(): void } | undefined>(undefined);

/**
 * The return button without its markup. It never sends a return that the buyer has not reviewed.
 *
 * @example
 * const action = useRefundAction(item, { onRequest: openMyDialog });
 * return action.canPress && <button onClick={action.press}>{action.label}</button>;
 */
export function useRefundAction(item?: RefundItem, options: UseRefundActionOptions = {}): ReturnActionState {
  const view = useView({ item });
  useCheck(view, true);
  return useActionState(view, options);
}

export function useActionState(view: RefundView, { onRequest }: UseRefundActionOptions): ReturnActionState {
  const { store, subject, state, result, settings } = view;
  const item = subject.item!;
  const key = store && view.watcher.key;
  const enclosing = useContext(EnclosingDialogContext);
  // The dialog is for one item, and goes with it.
  const [dialog, setDialog] = useState<{ key: string | undefined; open: boolean }>();
  if (dialog && dialog.key !== key) setDialog(undefined);
  const setOpen = (open: boolean): void => setDialog({ key, open });
  const review = enclosing && enclosing.key === key ? enclosing.open : () => setOpen(true);
  const retrying = useRef(new Set<unknown>());

  async function retry(): Promise<void> {
    if (retrying.current.has(key)) return;
    retrying.current.add(key);
    const ending = await store?.retry(item).catch(() => null);
    retrying.current.delete(key);
    if (!ending) review();
  }

  // Checking again helps only a live item, and only where the fault can pass.
  const mayPass = store && (result.state || result.error?.code === "unreachable");
  const actions: Partial<Record<ButtonText["kind"], () => unknown>> = {
    request: onRequest ?? review,
    retry: onRequest ?? retry,
    claim: store && (() => runOrConnect(() => store.claim(item), settings)),
    recheck: mayPass ? () => store.refresh(item) : undefined,
    connect: settings.onConnect,
  };
  const described = describeButton(state, view.wording);
  const action = described && actions[described.kind];
  const text = described?.kind === "connect" && !action ? undefined : described;
  return {
    ...(text?.kind === "recheck" && !action ? { kind: text.kind, label: text.detail } : text),
    state,
    isButton: !!action || text?.kind === "busy" || text?.kind === "blocked" || text?.kind === "claim",
    canPress: !!action,
    press: () => void action?.(),
    open: dialog?.open,
    setOpen,
  };
}

/** Runs a step that may need the wallet, and with none, asks for one. Never rejects. */
export async function runOrConnect(step: () => unknown, { onConnect }: RefundSettings): Promise<void> {
  try {
    await step();
  } catch (error) {
    if (onConnect && error instanceof RefundError && error.code === "no-wallet") onConnect();
    else console.error(error);
  }
}
