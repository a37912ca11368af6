import type { RefundError } from "../state/error.js";
import type { RefundOutlook, RefundSource } from "../state/source.js";
import type { RefundItem, RefundSale, RefundState, RefundStatus } from "../state/types.js";
import type { RefundHistoryMethods } from "./history/types.js";
import type { RefundEvent, RefundReturn, RefundReturnMethods, RefundStorage } from "./returns/types.js";

export type * from "./returns/types.js";

/** What is known of one item. `error` beside a state means that it is the last known one. */
export type RefundResult = {
  error?: RefundError;
  /** Chain time when this was worked out, in milliseconds. */
  now?: number;
} & (
  | { [Status in RefundStatus]: { status: Status; state: Extract<RefundState, { status: Status }> } }[RefundStatus]
  | { status: "loading" | "unavailable"; state?: undefined }
);

/** What `dehydrate` gives. JSON-safe, and otherwise opaque. */
export interface RefundData {
  version: 1;
  account: string | null;
  chains: Record<string, { now: number; items: string }>;
}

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

/** One item, in the shape that `useSyncExternalStore` takes. It is read and polled while subscribed to. */
export interface RefundWatcher {
  /** The item's one identity: `source.key`, or for an item that the source refuses, its spelling. */
  readonly key: string;
  subscribe: (onChange: () => void) => () => void;
  getSnapshot: () => RefundResult;
  /** From `initialData` alone, so that server and browser agree. */
  getServerSnapshot: () => RefundResult;
  /** The best guess at chain time, for a countdown. */
  now(): number;
  /** The time stands still, as in a story. */
  isFrozen?: boolean;
  /** Keeps a dry run current until released, for a holder or a visitor. Without one, a holder stays `checking`. */
  check(options?: RefundCheckOptions): () => void;
}

export interface RefundCheckOptions {
  /** Pass false where no button waits on it. A source whose `read` was replaced is then not asked. Default: true. */
  button?: boolean;
  /** For a checkout: an earlier answer will not do, and `state.check` is "checking" until there is a new one. */
  fresh?: boolean;
}

export interface RefundStore extends RefundReturnMethods, RefundHistoryMethods {
  /** Reads the items afresh. Results keep their order, and a bad item fails alone. */
  load(items: readonly RefundItem[]): Promise<RefundResult[]>;
  /** With `sale`, the state is that of a buyer who is about to pay for the item. */
  watch(item: RefundItem, options?: { sale?: RefundSale }): RefundWatcher;
  /** The item's one identity, as a watcher's `key`. It reads nothing, and never throws. */
  key(item: RefundItem): string;
  /** Whether the right to return would pass to a buyer, and whether the contract would pay. A failure is "unknown". */
  inspect(item: RefundItem): Promise<RefundOutlook>;
  /** Reads one item again, or with none, all that are being watched. */
  refresh(item?: RefundItem): Promise<void>;
  account(): string | null;
  /** Tells of a change in `returns()` or `account()`, and of a `refresh()` of everything. */
  subscribe(listener: () => void): () => void;
  dehydrate(): RefundData;
  destroy(): void;
}
