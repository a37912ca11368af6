import { createContext, type Dispatch, type SetStateAction, useEffect } from "react";
import type { ReturnFlowText } from "../../../hooks/return-flow-text.js";
import type { ReturnFlow } from "../../../hooks/use-return-flow.js";
import type { RefundView } from "../../../hooks/use-view.js";
import type { RefundDisplayState, RefundPlan } from "../../../state/types.js";
import { useEnclosing } from "../root.js";

/** The parts without which a plan that has a warning cannot be confirmed. */
export type Safeguard = "Warnings" | "Acknowledge";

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
  /** Those that this plan needs and the dialog lacks. */
  missing: Safeguard[];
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
