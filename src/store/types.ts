import type { RefundError } from "../state/error.js";
import type { RefundOutlook, RefundSource } from "../state/source.js";
import type {
  RefundAmount,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundReason,
  RefundState,
  RefundStatus,
  RefundStep,
  RefundWarning,
} from "../state/types.js";

/** What is known of one item. `error` beside a state means that it is the last known one. */
export type RefundResult = {
  error?: RefundError;
  /** Chain time when this was worked out, in milliseconds. */
  now?: number;
} & ({ status: RefundStatus; state: RefundState } | { status: "loading" | "unavailable"; state?: undefined });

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

/** What `dehydrate` gives. JSON-safe, and otherwise opaque. */
export interface RefundData {
  version: 1;
  account: string | null;
  chains: Record<string, { now: number; items: string }>;
}

export type RefundStorage = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export interface RefundStoreOptions<Wallet = unknown> {
  source: RefundSource<Wallet>;
  wallet?: Wallet | null;
  /** Default: the wallet's. Give it to show an account's items with no wallet. */
  account?: string | null;
  /** Where returns are kept. Default: `localStorage`, where there is one. `null` keeps them in memory. */
  storage?: RefundStorage | null;
  initialData?: RefundData;
  /** Each step of a return, each refusal and each error, with the raw cause. */
  onEvent?: (event: RefundEvent) => void;
  /** At most once per return, across tabs and reloads. */
  onReturned?: (completed: RefundReturn) => void;
}

export interface RequestReturnOptions {
  /** `true` accepts the plan's own warnings, and none that arise later. */
  acknowledged?: boolean | readonly RefundWarning[];
  /** Called as each signature's turn comes. */
  onProgress?: (progress: { current: number; total: number }) => void;
}

/** One item, in the shape that `useSyncExternalStore` takes. It is read and polled while subscribed to. */
export interface RefundWatcher {
  subscribe: (onChange: () => void) => () => void;
  getSnapshot: () => RefundResult;
  /** From `initialData` alone, so that server and browser agree. */
  getServerSnapshot: () => RefundResult;
  /** The best guess at chain time, for a countdown. */
  now(): number;
  /** The time stands still, as in a story. */
  isFrozen?: boolean;
  /** Keeps a dry run current until released. Without one, a holder's eligibility stays `checking`. */
  check(): () => void;
}

export interface RefundStore {
  /** Reads the items afresh. Results keep their order, and a bad item fails alone. */
  load(items: readonly RefundItem[]): Promise<RefundResult[]>;
  watch(item: RefundItem): RefundWatcher;
  /** The dry run: what would be paid for these lines, and which cannot be returned. */
  preview(lines: readonly RefundLine[]): Promise<RefundPlan>;
  /** Checks the plan again, asks the wallet, and resolves with each line's state once it has settled. */
  requestReturn(plan: RefundPlan, options?: RequestReturnOptions): Promise<RefundState[]>;
  /** Sends a rejected return again. Resolves to `null`, sending nothing, if the buyer must first see a new plan. */
  retry(item: RefundItem): Promise<RefundState | null>;
  /** Stops waiting for a `slow` return, so that the wallet can be asked anew. The first may still land. */
  startAgain(item: RefundItem): void;
  /** Whether the right to return would pass to a buyer, and whether the contract would pay. A failure is "unknown". */
  inspect(item: RefundItem): Promise<RefundOutlook>;
  /** Reads one item again, or with none, all that are being watched. */
  refresh(item?: RefundItem): Promise<void>;
  /** Clears a completed or rejected return from the item's state. */
  dismiss(item: RefundItem): void;
  /** The present account's returns on this device, newest first. */
  returns(): RefundReturn[];
  account(): string | null;
  /** Tells of a change in `returns()` or `account()`. */
  subscribe(listener: () => void): () => void;
  dehydrate(): RefundData;
  destroy(): void;
}
