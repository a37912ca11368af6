import { createContext, forwardRef, type ForwardRefExoticComponent, type RefAttributes } from "react";
import { describeStrip, type StripAction, type StripText } from "../../copy/strip.js";
import { type PartSubject, rootAttributes } from "../../hooks/context.js";
import { runOrConnect } from "../../hooks/use-refund-action.js";
import type { RefundDisplayState } from "../../state/types.js";
import type { LabelState } from "./dialog.js";
import { element, type PartProps, pressable } from "./element.js";
import { useFocusRescue } from "./rescue-focus.js";
import { useEnclosing } from "./root.js";
import { withView } from "./with-view.js";

/** `actions` are only those that would do something. */
export interface State extends Omit<StripText, "actions"> {
  actions: (StripAction & { press(): void })[];
  state: RefundDisplayState;
}

const StatusContext = createContext<State | undefined>(undefined);

function useStatus(): State {
  return useEnclosing(StatusContext, "ReturnStatus.Root");
}

/** Each is called as its button is pressed, and gives the controlled form that button. */
export interface Handlers {
  /** The buyer clears a finished return. Default: none. */
  onDismiss?: () => void;
  /** The buyer gives up on a slow return. Default: none. */
  onStartAgain?: () => void;
  /** The buyer collects a refund that is ready. Default: none. */
  onClaim?: () => void;
  /** The buyer goes on with a return that stopped between two steps. Default: none. */
  onContinue?: () => void;
  /** The buyer takes back an approval that stands. Default: none. */
  onRevokeApproval?: () => void;
}

export interface RootProps extends PartProps<"div", State>, Pick<PartSubject, "item" | "state" | "now">, Handlers {}

/**
 * Follows a return like a parcel, and draws nothing while there is none. With no children it holds all its parts.
 *
 * @example
 * <ReturnStatus.Root item={item}>
 *   <ReturnStatus.Message />
 *   <ReturnStatus.Dismiss />
 * </ReturnStatus.Root>
 */
export const Root = /* @__PURE__ */ withView<HTMLDivElement, RootProps>(
  function ReturnStatusRoot(
    { onDismiss, onStartAgain, onClaim, onContinue, onRevokeApproval, ...props },
    view,
    forwarded,
  ) {
    const ref = useFocusRescue(forwarded);
    const { store, subject, state, settings } = view;
    const text = describeStrip(state, view.wording);
    if (!text) return null;

    const handlers = {
      dismiss: onDismiss,
      startAgain: onStartAgain,
      claim: onClaim,
      continueReturn: onContinue,
      revokeApproval: onRevokeApproval,
    };
    const actions = text.actions.flatMap(({ kind, label }) => {
      const press = (): void => {
        handlers[kind]?.();
        if (store) void runOrConnect(() => store[kind](subject.item!), settings);
      };
      return store || handlers[kind] ? { kind, label, press } : [];
    });
    const status = { ...text, actions, state };
    const attributes = { ...rootAttributes("strip", view), ref, tabIndex: -1, "data-outcome": text.outcome };
    const content = (
      <>
        <Steps />
        <Message />
        {(text.link || actions.length > 0) && (
          <div data-refund-part="links">
            <Claim />
            <Continue />
            <RevokeApproval />
            <Link />
            <StartAgain />
            <Dismiss />
          </div>
        )}
      </>
    );
    return (
      <StatusContext.Provider value={status}>
        {element("div", attributes, props, content, status)}
      </StatusContext.Provider>
    );
  },
  () => null,
);

export type StepsProps = PartProps<"ol", State>;

/** Submitted, confirmed and completed, each with its `data-progress`. */
export const Steps = /* @__PURE__ */ forwardRef<HTMLOListElement, StepsProps>(function ReturnStatusSteps(props, ref) {
  const status = useStatus();
  const { steps } = status;
  const content = steps.map(({ label, progress }, index) => (
    <li
      key={label}
      data-refund-part="step"
      data-progress={progress}
      aria-current={progress === "done" && steps[index + 1]?.progress !== "done" ? "step" : undefined}
    >
      {label}
    </li>
  ));
  return steps.length > 0 && element("ol", { ref, "data-refund-part": "steps" }, props, content, status);
});

export type MessageProps = PartProps<"div", State>;

/** How the return stands, in a live region. */
export const Message = /* @__PURE__ */ forwardRef<HTMLDivElement, MessageProps>(
  function ReturnStatusMessage(props, ref) {
    const status = useStatus();
    const content = (
      <>
        {status.title && <p data-refund-part="lead">{status.title}</p>}
        <p data-refund-part="text">{status.message}</p>
        {status.detail && <p data-refund-part="detail">{status.detail}</p>}
      </>
    );
    return element("div", { ref, role: "status", "data-refund-part": "message" }, props, content, status);
  },
);

export type LinkProps = PartProps<"a", State & LabelState>;

/** "View in explorer", once there is a transaction to see. */
export const Link = /* @__PURE__ */ forwardRef<HTMLAnchorElement, LinkProps>(function ReturnStatusLink(props, ref) {
  const status = useStatus();
  if (!status.link) return null;
  const { href, label } = status.link;
  const attributes = { ref, href, target: "_blank", rel: "noreferrer", "data-refund-part": "link" };
  return element("a", attributes, props, label, { ...status, label });
});

export type ActionProps = PartProps<"button", State & LabelState>;

function actionPart(
  kind: StripAction["kind"],
): ForwardRefExoticComponent<ActionProps & RefAttributes<HTMLButtonElement>> {
  return forwardRef<HTMLButtonElement, ActionProps>(function ReturnStatusAction({ onClick, ...props }, forwarded) {
    const status = useStatus();
    const ref = useFocusRescue(forwarded);
    const action = status.actions.find((each) => each.kind === kind);
    if (!action) return null;
    const { label, press } = action;
    const attributes = { ...pressable(onClick, press), ref, "data-refund-part": "link", "data-action": kind };
    return element("button", attributes, props, label, { ...status, label });
  });
}

/** Clears a finished return. */
export const Dismiss = /* @__PURE__ */ actionPart("dismiss");
/** Stops waiting for a slow return, so that the wallet can be asked anew. */
export const StartAgain = /* @__PURE__ */ actionPart("startAgain");
/** Collects a refund that is ready. */
export const Claim = /* @__PURE__ */ actionPart("claim");
/** Goes on with a return that stopped between two steps. */
export const Continue = /* @__PURE__ */ actionPart("continueReturn");
/** Takes back an approval that still stands. */
export const RevokeApproval = /* @__PURE__ */ actionPart("revokeApproval");
