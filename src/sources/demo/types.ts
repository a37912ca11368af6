import type { RefundSource } from "../../state/source.js";
import type { RefundAmount, RefundCall, RefundItem, RefundReason, RefundResale } from "../../state/types.js";

/** An item on the demo chain. It is a `RefundItem` too, so it can be handed to a component as it is. */
export interface DemoItem extends RefundItem {
  holder?: string;
  /** Milliseconds since 1970. Left out: a final sale. */
  deadline?: number;
  /** Returns start at this moment or, if `null`, on a condition. */
  opens?: number | null;
  estimated?: boolean;
  /** What the holder paid, for all of `quantity`. Default: 0.08 ETH. */
  price?: RefundAmount;
  /** Makes the item divisible. */
  quantity?: RefundAmount;
  /** What the dry run says in place of passing. */
  blocked?: RefundReason;
  /** The percentage of the price that is really paid back. Default: 100. */
  paysPercent?: number;
  /** Default: `transfers`. */
  resale?: RefundResale;
  /** The refund falls evenly, from the whole price at this moment to nothing at the deadline. */
  fallsFrom?: number;
  /** The percentage that the seller keeps, and says so. */
  penalty?: number;
  /** It stays in the wallet after a return or, with `none`, there is no token. */
  afterReturn?: RefundCall["item"];
  /** A return needs an approval first. One for the `collection` is taken back afterwards. */
  approval?: "item" | "collection";
  /** The refund is claimed in a second step, this many milliseconds after the return. With 0, at once. */
  claimAfter?: number;
  /** A paymaster covers the network fee. */
  sponsored?: boolean;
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
  /** The base URL of a block explorer. With one, each transaction has a link. */
  explorer?: string;
}

export interface DemoWallet {
  readonly account: string | null;
  /** `null` disconnects. */
  switchAccount(account: string | null): void;
  onChange(listener: () => void): () => void;
}

export type DemoShape =
  | "membership"
  | "ticket"
  | "keptTicket"
  | "crowdfund"
  | "approveFirst"
  | "approveAll"
  | "credit"
  | "paidLater"
  | "sponsored";

export interface DemoSource extends RefundSource<DemoWallet> {
  /** Ready-made stock, all held by "alice" but `listed`, which is "bob"'s. */
  items: Record<"refundable" | "lastDay" | "expired" | "finalSale" | "listed" | "divisible", DemoItem>;
  /** One item of each other kind of refund, all held by "alice". */
  shapes: Record<DemoShape, DemoItem>;
  /** Default account: "alice". */
  wallet(account?: string | null): DemoWallet;
  now(): number;
  setTime(now: number): void;
  advance(milliseconds: number): void;
  /** Adds an item, or puts this one in its place. */
  set(item: DemoItem): void;
  /** A sale or a gift. The item stays as it now is, but loses its right to a return if its `resale` is `ends`. */
  transfer(item: RefundItem, to: string): void;
  configure(options: Pick<DemoOptions, "blockTime" | "outcome">): void;
  /** All that the account has been refunded in the currency. Default: the demo's ether. */
  refunded(account: string, currency?: string): bigint;
  /** Whether the seller may take the item from its holder's wallet. */
  isApproved(item: RefundItem): boolean;
}
