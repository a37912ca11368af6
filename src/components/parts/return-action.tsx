import { createContext, forwardRef, type ReactNode, useId } from "react";
import { describeExpectedSteps } from "../../copy/plan.js";
import { describeTerms, formatQuote } from "../../copy/terms.js";
import { wordsOf } from "../../copy/words.js";
import { type PartSubject, rootAttributes } from "../../hooks/context.js";
import { keepCheckedInFull, useCheck } from "../../hooks/use-check.js";
import { type ReturnActionState, useActionState, type UseRefundActionOptions } from "../../hooks/use-refund-action.js";
import type { RefundView } from "../../hooks/use-view.js";
import { Detail } from "./badge.js";
import type { LabelState } from "./dialog.js";
import { element, type PartProps, pressable } from "./element.js";
import { Figure, StepList } from "./figures.js";
import { useInView } from "./in-view.js";
import { useFocusRescue } from "./rescue-focus.js";
import { useEnclosing } from "./root.js";
import { withView } from "./with-view.js";

export type State = ReturnActionState;

const ActionContext = createContext<{ action: State; view: RefundView; reasonId: string } | undefined>(undefined);

function useAction(): { action: State; view: RefundView; reasonId: string } {
  return useEnclosing(ActionContext, "ReturnAction.Root");
}

export interface RootProps extends Pick<PartSubject, "item" | "state" | "now">, UseRefundActionOptions {
  /** A function gets the action, whose `open` and `setOpen` can drive a dialog. */
  children?: ReactNode | ((action: State) => ReactNode);
}

/**
 * Holds the return button's state for the parts inside, and renders no DOM.
 * Inside a ReturnDialog.Root for the same item, the button opens that dialog.
 *
 * @example
 * <ReturnAction.Root item={item} onRequest={openMyDialog}>
 *   <ReturnAction.Button />
 *   <ReturnAction.Reason />
 * </ReturnAction.Root>
 */
export const Root = /* @__PURE__ */ withView<never, RootProps>(
  function ReturnActionRoot({ children, onRequest }, view) {
    const action = useActionState(view, { onRequest });
    // A rejected return may show nothing to observe, and still needs the dry run for its retry.
    useCheck(view, view.result.status === "rejected");
    return (
      <ActionContext.Provider value={{ action, view, reasonId: useId() }}>
        {typeof children === "function" ? children(action) : children}
      </ActionContext.Provider>
    );
  },
  () => null,
);

export type ButtonProps = PartProps<"button", State>;

/**
 * "Request return", only once a dry run has passed. Otherwise it says why not, or draws nothing.
 * Where there is no button to show, plain text holds its place. With `asChild`, the child holds it while checking.
 */
export const Button = /* @__PURE__ */ forwardRef<HTMLButtonElement, ButtonProps>(function ReturnActionButton(
  { onClick, "aria-describedby": describedBy, ...props },
  forwarded,
) {
  const { action, view, reasonId } = useAction();
  const { kind, label, detail } = action;
  const isUnsettled = view.state === "loading" || kind === "checking";
  const isButton = action.isButton || (!!props.asChild && isUnsettled);
  // The ref of a caller's own element never holds ours.
  const rescued = useFocusRescue(isButton || !props.asChild ? forwarded : null);
  const ref = useInView(rescued, view.watcher, keepCheckedInFull);
  if (!kind && !isUnsettled) return null;

  const attributes = { ...rootAttributes("button", view), ref, "data-kind": kind, "aria-describedby": describedBy };
  if (!isButton) {
    const { asChild, children, disabled: _disabled, type: _type, ...rest } = props;
    // Children that were written for a button would be untrue here.
    const own = { ...rest, children: !asChild && typeof children === "function" ? children : undefined };
    const note = (
      <>
        <span data-refund-part={kind === "final" ? "lead" : "text"}>{label}</span>
        {detail && <Detail>{detail}</Detail>}
      </>
    );
    return element("span", attributes, own, note, action);
  }

  Object.assign(attributes, pressable(onClick, action.canPress && !props.disabled ? action.press : undefined), {
    // Not `disabled`: it must keep focus, and be reachable to say why.
    "aria-disabled": !action.canPress || undefined,
    "aria-busy": kind === "busy" || isUnsettled || undefined,
    "aria-describedby": [describedBy, detail && reasonId].filter(Boolean).join(" ") || undefined,
  });
  const words = label ?? wordsOf(view.wording).loading;
  return element("button", attributes, props, words, { ...action, isButton, label: words });
});

export type ReasonProps = PartProps<"span", State>;

/** Why the button does nothing, or why it offers to check again. It describes the button to a screen reader. */
export const Reason = /* @__PURE__ */ forwardRef<HTMLSpanElement, ReasonProps>(function ReturnActionReason(props, ref) {
  const { action, view, reasonId } = useAction();
  if (!action.isButton || !action.detail) return null;
  // It stands beside the button, and so needs the language and theme, but is no root of its own.
  const { "data-refund": _name, ...attributes } = rootAttributes("reason", view);
  Object.assign(attributes, { ref, id: reasonId, "data-refund-part": "reason" });
  return element("span", attributes, props, action.detail, action);
});

export type PayoutProps = PartProps<"dl", { label: string; amount: string }>;

/** What the holder's dry run was paid. It draws nothing until that is known. */
export const Payout = /* @__PURE__ */ forwardRef<HTMLDListElement, PayoutProps>(
  function ReturnActionPayout(props, ref) {
    const { action, view } = useAction();
    const payout = view.result.state?.payout;
    if (!payout || (action.kind !== "request" && action.kind !== "retry")) return null;
    const [label, amount] = [wordsOf(view.wording).youWouldReceive, formatQuote(payout, view.wording)];
    const content = <Figure part="total" label={label} values={[amount]} />;
    return element("dl", { ref, "data-refund-part": "payout" }, props, content, { label, amount });
  },
);

export type NextStepsProps = PartProps<"div", { steps: string[] }>;

/** What happens after the button is pressed, for a holder whose return is not known to fail. */
export const NextSteps = /* @__PURE__ */ forwardRef<HTMLDivElement, NextStepsProps>(
  function ReturnActionNextSteps(props, ref) {
    const { action, view } = useAction();
    const { result, wording } = view;
    if (result.status !== "open" || !result.state.isHolder || action.kind === "blocked") return null;
    const steps = describeExpectedSteps(wording, result.state.rules);
    const content = <StepList heading={wordsOf(wording).whatHappensNext} steps={steps} />;
    return element("div", { ref, "data-refund-part": "section" }, props, content, { steps });
  },
);

export type NoticeProps = PartProps<"p", LabelState>;

/** The terms in a sentence, where the account has nothing to return. */
export const Notice = /* @__PURE__ */ forwardRef<HTMLParagraphElement, NoticeProps>(
  function ReturnActionNotice(props, ref) {
    const { result, wording } = useAction().view;
    const { status, state } = result;
    if (status !== "non-refundable" && (status !== "open" || state.isHolder)) return null;
    const label = describeTerms(state, wording)[0]!;
    return element("p", { ref, "data-refund-part": "notice", suppressHydrationWarning: true }, props, label, { label });
  },
);
