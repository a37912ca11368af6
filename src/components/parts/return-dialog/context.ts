import { createContext, type Dispatch, type SetStateAction, useEffect, useState } from "react";
import type { ReturnFlowText } from "../../../hooks/return-flow-text.js";
import type { ReturnFlow } from "../../../hooks/use-return-flow.js";
import type { RefundView } from "../../../hooks/use-view.js";
import type { RefundDisplayState, RefundPlan } from "../../../state/types.js";
import { useEnclosing } from "../root.js";

declare const process: { env: { NODE_ENV?: string } };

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

export const ReturnDialogContext = createContext<ReturnDialog | undefined>(undefined);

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
export function useSafeguards(areNeeded: boolean): [isSafe: boolean, ReturnDialog["setSafeguards"]] {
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
