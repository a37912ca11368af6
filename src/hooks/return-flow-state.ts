import type { RefundError } from "../state/error.js";
import type { RefundPlan, RefundState } from "../state/types.js";
import type { RefundResult } from "../store/types.js";
import type { QuantityField } from "./use-quantities.js";

/** How a return stands, from quantity to signature. */
export interface ReturnFlowState {
  /** `idle`: disabled, not connected, or a quantity needs mending. */
  status: "idle" | "checking" | "ready" | "unavailable" | "sending";
  /** For the lines and quantities as they now stand, never for earlier ones. It is renewed every 30 seconds. */
  plan?: RefundPlan;
  /** Why the status is `unavailable`. */
  error?: RefundError;
  /** One for each line. */
  results: RefundResult[];
  /** One for each line that is divisible, at that line's index. */
  quantities: (QuantityField | undefined)[];
  /** Of the plan's warnings. It lapses when they, the lines or the sum change. */
  acknowledged: boolean;
  setAcknowledged(acknowledged: boolean): void;
  /** No wallet is connected. */
  needsWallet: boolean;
  canConfirm: boolean;
  /** Resolves to each line's ending, or to nothing if the buyer must look again first. Never rejects. */
  confirm(): Promise<RefundState[] | undefined>;
  /** Makes the plan anew. */
  recheck(): void;
  /** While sending: which signature's turn it is. */
  progress?: { current: number; total: number };
}
