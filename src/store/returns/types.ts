import type { RefundError } from "../../state/error.js";
import type {
  RefundAmount,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundState,
  RefundStep,
  RefundWarning,
} from "../../state/types.js";

/** One signature's worth of returning, as this device remembers it. */
export interface RefundReturn {
  id: string;
  account: string;
  chainId: number;
  lines: RefundLine[];
  /** By the device's clock, in milliseconds. */
  startedAt: number;
  /** `pending` or `rejected`; ready for a controlled component. */
  state: RefundState;
  /** The buyer has started again. This try may yet land, or stay pending for good. */
  abandoned?: boolean;
  /** For all the lines together. */
  paid?: RefundAmount;
  explorerUrl?: string;
}

export type RefundEvent =
  | {
      type: "step";
      step: RefundStep | "rejected" | "declined";
      id: string;
      lines: RefundLine[];
      reason?: RefundReason;
      cause?: unknown;
    }
  | { type: "blocked"; item: RefundItem; reason: RefundReason; cause?: unknown }
  | { type: "error"; error: RefundError; item?: RefundItem };

export type RefundStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export interface RequestReturnOptions {
  /** `true` accepts the plan's own warnings, and none that arise later. */
  acknowledged?: boolean | readonly RefundWarning[];
  /** Called as each signature's turn comes. */
  onProgress?: (progress: { current: number; total: number }) => void;
}

export interface RefundReturnMethods {
  /** The dry run: what would be paid for these lines, and which cannot be returned. */
  preview(lines: readonly RefundLine[]): Promise<RefundPlan>;
  /** Checks the plan again, asks the wallet, and resolves with each line's state once it has settled. */
  requestReturn(plan: RefundPlan, options?: RequestReturnOptions): Promise<RefundState[]>;
  /** Sends a rejected return again. Resolves to `null`, sending nothing, if the buyer must first see a new plan. */
  retry(item: RefundItem): Promise<RefundState | null>;
  /** Stops waiting for a `slow` return, so that the wallet can be asked anew. The first may still land. */
  startAgain(item: RefundItem): void;
  /** Clears a completed or rejected return from the item's state. */
  dismiss(item: RefundItem): void;
  /** The present account's returns on this device, newest first. */
  returns(): RefundReturn[];
}
