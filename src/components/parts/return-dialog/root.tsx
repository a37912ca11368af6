import { createContext, useEffect, useRef, useState } from "react";
import type { Dispatch, ReactElement, ReactNode, SetStateAction } from "react";
import { flushSync } from "react-dom";
import { type PartSubject, requireStore, useSettings } from "../../../hooks/context.js";
import type { ReturnFlowText } from "../../../hooks/describe-flow.js";
import { useOpen } from "../../../hooks/react-utils.js";
import { EnclosingDialogContext } from "../../../hooks/use-refund-action.js";
import { type ReturnFlow, useFlow } from "../../../hooks/use-return-flow.js";
import { type RefundView, useSubject } from "../../../hooks/use-view.js";
import { mergeLines } from "../../../state/plan.js";
import type { RefundDisplayState, RefundItem, RefundLine, RefundPlan, RefundState } from "../../../state/types.js";
import * as Dialog from "../../popup/dialog.js";
import type { DialogRootProps } from "../dialog.js";
import { RefundRoot, useEnclosing } from "../root.js";

declare const process: { env: { NODE_ENV?: string } };

export interface RootProps extends DialogRootProps, Pick<PartSubject, "item" | "state" | "now"> {
  /** Several items, in place of `item`. One given twice is one line. Default: none. */
  items?: readonly RefundItem[];
  /** Several items, with the quantities to start from. Default: all of each of `items`. */
  lines?: readonly RefundLine[];
  /** For the controlled form: what to show. Default: a live dialog makes its own. */
  plan?: RefundPlan;
  /** Your own note, such as the buyer's reason. It is kept with the return and its events. Default: none. */
  note?: string;
  /** Called once the dialog has closed. A live dialog goes on to ask the wallet. Default: none. */
  onConfirm?: (plan: RefundPlan) => void;
  children?: ReactNode;
}

/** A plan given with no state speaks for itself. */
const PLAN_ALONE: RefundState = {
  status: "open",
  eligibility: "eligible",
  isHolder: true,
  window: { status: "open", deadline: null },
};

/**
 * The last look before a signature. It holds the return's state for the parts inside, and renders no DOM.
 *
 * @example
 * <ReturnDialog.Root item={item}>
 *   <ReturnDialog.Trigger />
 *   <ReturnDialog.Portal>
 *     <ReturnDialog.Content>
 *       <ReturnDialog.Title />
 *       <ReturnDialog.Warnings />
 *       <ReturnDialog.Acknowledge />
 *       <ReturnDialog.Totals />
 *       <ReturnDialog.Confirm />
 *     </ReturnDialog.Content>
 *   </ReturnDialog.Portal>
 * </ReturnDialog.Root>
 */
export function Root(props: RootProps): ReactElement {
  const { plan, note, onConfirm, inline, children } = props;
  const settings = useSettings();
  const { item, state: givenState = plan && PLAN_ALONE, now } = useSubject(props);
  const given = givenState && { state: givenState, now, plan };
  const store = given ? undefined : requireStore(settings);
  const asked = props.lines ?? props.items?.map((each) => ({ item: each })) ?? (item ? [{ item }] : []);
  const lines = store ? mergeLines(asked, store.key) : linesToShow(plan, item);
  const [isOpen, setOpen] = useOpen(props);
  const flow = useFlow(lines, { enabled: isOpen, note }, given);

  // From Confirm until the host has closed it. One that never does must still not cover the wallet's dialog.
  const [isLeaving, setLeaving] = useState(false);
  if (isLeaving && !(isOpen && flow.progress)) setLeaving(false);
  const isShown = isOpen && !isLeaving;
  const reported = useRef<"opened" | "confirmed">(undefined);
  useEffect(() => {
    if (isShown && !reported.current) store?.reportDialog("opened", lines);
    if (!isShown && reported.current === "opened") store?.reportDialog("dismissed", lines);
    reported.current = isShown ? "opened" : undefined;
  });

  /** Ours is gone before the wallet's dialog comes. */
  function leave(): void {
    flushSync(() => setOpen(false));
  }
  async function confirm(): Promise<void> {
    reported.current = "confirmed";
    leave();
    onConfirm?.(flow.plan!);
    setLeaving(true);
    if (!(await flow.confirm())) setOpen(true);
  }

  const [isSafe, setSafeguards] = useSafeguards(isShown && !!flow.text.acknowledge);
  const { onConnect } = settings;
  const presses = {
    confirm: isShown && isSafe && flow.canConfirm ? confirm : undefined,
    connect: onConnect && (() => (leave(), onConnect())),
    recheck: flow.recheck,
  };
  const press = flow.text.confirm && presses[flow.text.confirm.kind];
  const lead = flow.results.find(({ status }) => status === "open") ?? flow.results[0];
  const state = lead ? (lead.state ?? lead.status) : "unavailable";
  const shown = { ...flow.text, status: flow.status, plan: flow.plan, state };
  const only = lines.length === 1 ? lines[0]!.item : undefined;
  return (
    <ReturnDialogContext.Provider value={{ flow, shown, state, settings, setSafeguards, press }}>
      <EnclosingDialogContext.Provider value={only && { key: store?.key(only), open: () => setOpen(true) }}>
        <Dialog.Root open={isShown} onOpenChange={setOpen} inline={inline}>
          <RefundRoot item={only} state={givenState} now={now} sale={null}>
            {children}
          </RefundRoot>
        </Dialog.Root>
      </EnclosingDialogContext.Provider>
    </ReturnDialogContext.Provider>
  );
}

/** A controlled dialog shows its plan's lines, or with just one, the item that it was given. */
function linesToShow(plan: RefundPlan | undefined, item: RefundItem | undefined): RefundLine[] {
  const lines = plan ? [...plan.calls.flatMap((call) => call.lines), ...plan.refused.map(({ line }) => line)] : [];
  return lines.length > 1 ? lines : [{ item: item ?? lines[0]?.item } as RefundLine];
}

/** The parts without which a plan that has a warning cannot be confirmed. */
const SAFEGUARDS = ["Warnings", "Acknowledge"] as const;
type Safeguard = (typeof SAFEGUARDS)[number];

/** What a function child of the dialog's parts gets: all its words, and how it stands. */
export interface ReturnDialogState extends ReturnFlowText {
  status: ReturnFlow["status"];
  plan?: RefundPlan;
  /** That of the first line that is open, or else of the first. */
  state: RefundDisplayState;
}

interface ReturnDialog extends Pick<RefundView, "state" | "settings"> {
  flow: ReturnFlow;
  shown: ReturnDialogState;
  setSafeguards: Dispatch<SetStateAction<Safeguard[]>>;
  /** What the main button does. Left out while it is inert. */
  press?: () => void;
}

const ReturnDialogContext = createContext<ReturnDialog | undefined>(undefined);

export function useReturnDialog(): ReturnDialog {
  return useEnclosing(ReturnDialogContext, "ReturnDialog.Root");
}

/** Tells the dialog that it has this part. */
export function useSafeguard(name: Safeguard): void {
  const { setSafeguards } = useReturnDialog();
  useEffect(() => {
    setSafeguards((others) => [...others, name]);
    return () => setSafeguards((all) => all.filter((_, place) => place !== all.indexOf(name)));
  }, [name, setSafeguards]);
}

/** Whether the dialog has the safeguards that it needs. If not, it says so in development. */
function useSafeguards(areNeeded: boolean): [isSafe: boolean, ReturnDialog["setSafeguards"]] {
  const [present, setPresent] = useState<Safeguard[]>([]);
  const lacking = areNeeded ? SAFEGUARDS.filter((name) => !present.includes(name)) : [];
  const missing = lacking.map((name) => `<ReturnDialog.${name}>`).join(" and ");
  useEffect(() => {
    if (!missing || process.env.NODE_ENV === "production") return;
    const message = `refundkit: this return has a warning, and cannot be confirmed without ${missing} in its Content.`;
    // A portal's parts take a few renders to make themselves known.
    const timer = setTimeout(console.error, 250, message);
    return () => clearTimeout(timer);
  }, [missing]);
  return [!missing, setPresent];
}
