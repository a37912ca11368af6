import type { RefundError } from "../../state/error.js";
import type {
  RefundAction,
  RefundAmount,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundState,
  RefundStep,
  RefundWarning,
} from "../../state/types.js";

/** What a receipt shows of a return. Times are in milliseconds since 1970. */
export interface RefundReturnDetails {
  id: string;
  account: string;
  chainId: number;
  lines: RefundLine[];
  /** By the device's clock. */
  startedAt: number;
  /** The time of the block that ended it, or the device's where the source gives none. */
  endedAt?: number;
  /** What the buyer agreed to receive, for all the lines together. */
  agreed?: RefundAmount;
  /** For all the lines together. */
  paid?: RefundAmount;
  /** The network fee, for all its transactions. */
  fee?: RefundAmount;
  /** `fee` is the dry run's estimate, and not what the chain charged. */
  feeEstimated?: boolean;
  /** The latest transaction. Once the return is complete, the one that paid. */
  transaction?: string;
  /** In a return of several steps, the transactions of those that are made, in order. */
  transactions?: string[];
  explorerUrl?: string;
  /** The host's own, as given to `requestReturn`. */
  note?: string;
}

/** One return, as this device remembers it. */
export interface RefundReturn extends RefundReturnDetails {
  /** `pending` or `rejected`; ready for a controlled component. */
  state: RefundState;
  /** The buyer has started again. This try may yet land, or stay pending for good. */
  abandoned?: boolean;
  /** Its ending can no longer change. */
  final?: boolean;
}

export type RefundEvent =
  | ({
      type: "step";
      step: RefundStep | "rejected" | "declined";
      /** In a return of several transactions: the one in hand, or the next. */
      action?: RefundAction;
      reason?: RefundReason;
      cause?: unknown;
    } & RefundReturnDetails)
  /** `dismissed`: closed without confirming. */
  | { type: "dialog"; action: "opened" | "dismissed"; lines: RefundLine[] }
  | { type: "blocked"; item: RefundItem; reason: RefundReason; cause?: unknown }
  | { type: "error"; error: RefundError; item?: RefundItem };

export type RefundStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export interface RequestReturnOptions {
  /** `true` accepts the plan's own warnings, and none that arise later. */
  acknowledged?: boolean | readonly RefundWarning[];
  /** Called as each return's turn comes. */
  onProgress?: (progress: { current: number; total: number }) => void;
  /** Kept with the return on this device, such as the buyer's reason. It is cut to 2,000 characters. */
  note?: string;
}

export interface RefundReturnMethods {
  /**
   * The dry run: what would be paid for these lines, and which cannot be returned.
   *
   * @example
   * const plan = await refunds.preview([{ item }]);
   */
  preview(lines: readonly RefundLine[]): Promise<RefundPlan>;
  /**
   * Checks the plan again, and takes it through the wallet. Resolves with each line's state once it has ended, waits
   * to be claimed, or was stopped by the buyer.
   *
   * @example
   * const [state] = await refunds.requestReturn(plan, { note: "Wrong size" });
   */
  requestReturn(plan: RefundPlan, options?: RequestReturnOptions): Promise<RefundState[]>;
  /**
   * Sends a rejected return again. Resolves to `null`, sending nothing, if the buyer must first see a new plan.
   *
   * @example
   * if (!(await refunds.retry(item))) openDialog();
   */
  retry(item: RefundItem): Promise<RefundState | null>;
  /**
   * Collects a refund that is paid later, on this device or any other. If it is too early, nothing is sent and the
   * state stays `waiting`. Resolves to `null` if the item has nothing to claim.
   *
   * @example
   * if (state.status === "pending" && state.step === "claimable") await refunds.claim(item);
   */
  claim(item: RefundItem): Promise<RefundState | null>;
  /**
   * Goes on with a return that stopped after its approval, or with all those that a reload left unsent beside this
   * item's. Each is held to the sum first agreed. Resolves to `null` if there is nothing to go on with.
   *
   * @example
   * if (state.status === "rejected" && state.reason === "interrupted") await refunds.continueReturn(item);
   */
  continueReturn(item: RefundItem): Promise<RefundState | null>;
  /**
   * Takes back the approval that a return left standing. Resolves to `null` if there is none.
   *
   * @example
   * if (state.status === "pending" && state.approvalStands) await refunds.revokeApproval(item);
   */
  revokeApproval(item: RefundItem): Promise<RefundState | null>;
  /** Stops waiting for a `slow` return, so that the wallet can be asked anew. The first may still land. */
  startAgain(item: RefundItem): void;
  /** Clears a return that has ended, or stopped after its approval, from the item's state. */
  dismiss(item: RefundItem): void;
  /** The present account's returns on this device, newest first. */
  returns(): RefundReturn[];
  /** Forgets the present account's returns that have ended for good. Whatever may still need the buyer stays. */
  clearReturns(): void;
  /**
   * Tells `onEvent` of a return dialog. The kit's own dialog calls it.
   *
   * @example
   * refunds.reportDialog("opened", [{ item }]);
   */
  reportDialog(action: "opened" | "dismissed", lines: readonly RefundLine[]): void;
}
