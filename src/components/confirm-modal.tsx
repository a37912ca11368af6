import { forwardRef, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { fill, formatCount } from "../copy/format.js";
import { describeReason } from "../copy/reason.js";
import { describeTerms } from "../copy/terms.js";
import { wordsOf } from "../copy/words.js";
import { useRefundStore, useSettings, useSubject } from "../hooks/context.js";
import { isConfirmable, type ReturnFlow, useReturnFlow } from "../hooks/use-return-flow.js";
import { type RefundView, useView } from "../hooks/use-view.js";
import { linesOfPlan, mergeLines } from "../state/plan.js";
import type { RefundDisplayState, RefundItem, RefundLine, RefundPlan } from "../state/types.js";
import { Dialog, DialogActions, DialogTrigger, type InlineProps } from "./dialog.js";
import { type PartProps, rootProps } from "./part.js";
import { ReturnSummary } from "./return-summary.js";
import { type OpenProps, useOpen } from "./use-open.js";

export interface ConfirmModalProps extends PartProps<"div">, OpenProps, InlineProps {
  /** Several items, in place of `item`. */
  items?: readonly RefundItem[];
  /** Several items, with the quantities to start from. */
  lines?: readonly RefundLine[];
  /** For the controlled form: what to show. */
  plan?: RefundPlan;
  /** Called once the dialog has closed. A live modal goes on to ask the wallet. */
  onConfirm?: (plan: RefundPlan) => void;
  /** The element that opens it, if any. */
  children?: ReactNode;
}

type FormProps = Omit<ConfirmModalProps, keyof OpenProps | "children" | "items"> & {
  isOpen: boolean;
  setOpen: (open: boolean) => void;
};

/** The last look before a signature: what goes back, what is paid for it, and that it cannot be undone. */
export const ConfirmModal = forwardRef<HTMLDivElement, ConfirmModalProps>(function ConfirmModal(
  { open, defaultOpen, onOpenChange, children, items, lines = items?.map((item) => ({ item })), ...props },
  ref,
) {
  const [isOpen, setOpen] = useOpen({ open, defaultOpen, onOpenChange });
  const Form = useSubject(props).state || props.plan ? ControlledForm : LiveForm;
  return (
    <>
      <DialogTrigger onOpen={() => setOpen(true)}>{children}</DialogTrigger>
      <Form {...props} ref={ref} lines={lines} isOpen={isOpen} setOpen={setOpen} />
    </>
  );
});

const LiveForm = forwardRef<HTMLDivElement, FormProps>(function LiveForm(
  { isOpen, setOpen, lines: given, plan: _plan, onConfirm, ...props },
  ref,
) {
  const settings = useSettings();
  const { item, unstyled } = useSubject(props);
  const store = useRefundStore();
  const lines = mergeLines(given ?? (item ? [{ item }] : []), (each) => store.watch(each));
  const flow = useReturnFlow(lines, { enabled: isOpen });
  const { wording, onConnect } = settings;
  const words = wordsOf(wording);
  const lead = flow.results.find(({ status }) => status === "open") ?? flow.results[0];
  const view = { state: lead?.state ?? lead?.status ?? "unavailable", settings, unstyled } as RefundView;
  const close = (): void => setOpen(false);

  // From Confirm until the host has closed it. One that never does must still not cover the wallet's dialog.
  const [isLeaving, setLeaving] = useState(false);
  if (isLeaving && !(isOpen && flow.progress)) setLeaving(false);
  const { current = 0, total = 0 } = flow.progress ?? {};
  const progress = total > 1 && (
    <p role="status" {...rootProps("progress", view, {})}>
      {fill(words.progress, { current: formatCount(current, wording), total: formatCount(total, wording) })}
    </p>
  );
  if (!isOpen || isLeaving) return <>{progress}</>;

  /** A wallet's dialog is dead under ours, so ours is gone before the wallet is asked. */
  const leaveThen = (next: () => void) => (): void => {
    flushSync(close);
    next();
  };
  const confirm = async (): Promise<void> => {
    onConfirm?.(flow.plan!);
    setLeaving(true);
    if (!(await flow.confirm())) setOpen(true);
  };
  let action: [label: string | undefined, press: (() => void) | undefined];
  if (flow.needsWallet) action = [words.connectWallet, onConnect && leaveThen(onConnect)];
  else if (flow.error?.code === "unreachable") action = [words.checkAgain, flow.recheck];
  else if (flow.error || flow.status === "sending") action = [undefined, undefined];
  else action = [confirmLabel(flow.plan, words), flow.canConfirm ? leaveThen(confirm) : undefined];

  const heading = lines.length > 1 ? words.confirmTitleMany : words.confirmTitle;
  const notices: Partial<Record<ReturnFlow["status"], string>> = {
    checking: words.checking,
    unavailable: words.checkFailed,
    sending: words.termsPending,
  };
  return (
    <>
      {progress}
      <Dialog {...rootProps("modal", view, props)} ref={ref} heading={heading} onClose={close}>
        <ReturnSummary
          lines={lines}
          flow={flow}
          notice={notices[flow.status]}
          isBarred={flow.status === "sending"}
          wording={wording}
        />
        <DialogActions
          cancelLabel={action[0] ? words.cancel : words.close}
          onCancel={close}
          confirmLabel={action[0]}
          onConfirm={action[1]}
        />
      </Dialog>
    </>
  );
});

const ControlledForm = forwardRef<HTMLDivElement, FormProps>(function ControlledForm(
  { isOpen, setOpen, lines: _lines, plan: given, onConfirm, ...props },
  ref,
) {
  const subject = useSubject(props);
  const view = useView({ ...subject, state: subject.state ?? PLAN_ALONE });
  // By value, since a plan written inline is a new object on every render.
  const risks = given && [given.warnings, given.calls.map(({ payout }) => [payout?.value, payout?.currency])].join();
  const [accepted, setAccepted] = useState<string>();
  const acknowledged = !!risks && accepted === risks;
  const setAcknowledged = (value: boolean): void => setAccepted(value ? risks : undefined);
  if (!isOpen && accepted) setAccepted(undefined);
  if (!isOpen) return null;

  const words = wordsOf(view.wording);
  const obstacle = obstacleOf(view);
  const plan = obstacle ? undefined : given;
  const planned = given && linesOfPlan(given);
  const lines = planned && planned.length > 1 ? planned : [{ item: view.item ?? planned?.[0]?.item }];
  const close = (): void => setOpen(false);
  const confirm = (): void => {
    flushSync(close);
    onConfirm?.(plan!);
  };
  const heading = lines.length > 1 ? words.confirmTitleMany : words.confirmTitle;
  const isBarred = !!obstacle && !mayYetPass(view.state);
  const label = confirmLabel(plan, words);
  return (
    <Dialog {...rootProps("modal", view, props)} ref={ref} heading={heading} onClose={close}>
      <ReturnSummary
        lines={lines}
        flow={{ plan, quantities: [], acknowledged, setAcknowledged }}
        notice={obstacle ?? (plan ? undefined : words.amountUnknown)}
        isBarred={isBarred}
        wording={view.wording}
      />
      <DialogActions
        cancelLabel={label ? words.cancel : words.close}
        onCancel={close}
        confirmLabel={label}
        onConfirm={isConfirmable(plan, acknowledged) ? confirm : undefined}
      />
    </Dialog>
  );
});

/** A plan given with no state speaks for itself. */
const PLAN_ALONE: RefundDisplayState = {
  status: "open",
  eligibility: "eligible",
  isHolder: true,
  window: { status: "open", deadline: null },
};

function confirmLabel(plan: RefundPlan | undefined, words: ReturnType<typeof wordsOf>): string | undefined {
  return plan?.calls.length === 0 ? undefined : words.confirmReturn;
}

function mayYetPass(state: RefundDisplayState): boolean {
  if (typeof state === "string") return true;
  return state.status === "open" && state.eligibility !== "blocked" && state.eligibility !== "not-holder";
}

/** Why a controlled state cannot be confirmed, whatever plan comes with it. */
function obstacleOf({ state, wording }: RefundView): string | undefined {
  const words = wordsOf(wording);
  if (typeof state === "string") return state === "loading" ? words.checking : words.checkFailed;
  if (state.status === "rejected") return state.canRetry ? undefined : describeReason(state.reason, wording);
  if (state.status !== "open") return describeTerms(state, wording)[0];
  return {
    eligible: undefined,
    checking: words.checking,
    unavailable: words.checkFailed,
    blocked: describeReason(state.reason, wording),
    "not-holder": words.reasonNotOwner,
    "not-connected": words.connectWallet,
  }[state.eligibility];
}
