import type { RefundSource } from "../../state/source.js";
import type { RefundAmount, RefundItem, RefundReason, RefundResale } from "../../state/types.js";

/** An item on the demo chain. It is a `RefundItem` too, so it can be handed to a component as it is. */
export interface DemoItem extends RefundItem {
  holder?: string;
  /** Milliseconds since 1970. Left out: a final sale. */
  deadline?: number;
  /** Returns start at this moment or, if `null`, on a condition. */
  opens?: number | null;
  estimated?: boolean;
  /** What the holder paid, for all of `quantity`. */
  price?: RefundAmount;
  /** Makes the item divisible. */
  quantity?: RefundAmount;
  /** What the dry run says in place of passing. */
  blocked?: RefundReason;
  /** The percentage of the price that is really paid back. Default: 100. */
  paysPercent?: number;
  /** Default: `transfers`. */
  resale?: RefundResale;
}

/** How the next returns go: paid, declined in the wallet, stuck on the network, or rejected for a reason. */
export type DemoOutcome = "completed" | "declined" | "stuck" | RefundReason;

export interface DemoOptions {
  /** Where the clock starts, in milliseconds since 1970. Default: the device's time. */
  now?: number;
  /** Milliseconds from one step of a return to the next. Default: 0. */
  blockTime?: number;
  outcome?: DemoOutcome;
  /** Stock besides the ready-made `items`. */
  items?: readonly DemoItem[];
}

export interface DemoWallet {
  readonly account: string | null;
  /** `null` disconnects. */
  switchAccount(account: string | null): void;
  onChange(listener: () => void): () => void;
}

export interface DemoSource extends RefundSource<DemoWallet> {
  /** Ready-made stock, all held by "alice" but `listed`, which is "bob"'s. */
  items: Record<"refundable" | "lastDay" | "expired" | "finalSale" | "listed" | "divisible", DemoItem>;
  /** Default account: "alice". */
  wallet(account?: string | null): DemoWallet;
  now(): number;
  setTime(now: number): void;
  advance(milliseconds: number): void;
  /** Adds an item, or changes one: a new `holder` is a transfer. */
  set(item: DemoItem): void;
  configure(options: Pick<DemoOptions, "blockTime" | "outcome">): void;
  /** All that the account has been refunded in the currency. Default: the demo's ether. */
  refunded(account: string, currency?: string): bigint;
}
