import type { RefundError } from "./error.js";
import type { RefundHistorySource } from "./history.js";
import type {
  RefundAction,
  RefundAmount,
  RefundCall,
  RefundDeadline,
  RefundItem,
  RefundLine,
  RefundPlan,
  RefundQuote,
  RefundReason,
  RefundResale,
  RefundRules,
  RefundSale,
  RefundWindow,
} from "./types.js";

export interface RefundContext {
  /** As `accountKey` gave it, or `null` when nobody is connected. */
  account: string | null;
}

export interface RefundPrepareContext {
  account: string;
  /** The newest block that the store has seen. A dry run at an older one does not count. */
  height?: number;
  /** The ticket of a return that has `paused`. The plan is then for the rest of that return. */
  after?: string;
  /** With `after`: plan only to take back the approval that stands. */
  revoke?: boolean;
  /** The tickets of stopped returns whose approvals may stand, oldest first. A return that uses one takes it back. */
  approvals?: string[];
}

/** What the chain says of one item, for the account in the context. Plain data. */
export interface RefundFacts {
  /**
   * `open` while the next block would accept a return, and also before returns start (then with `opens`).
   * `null`: there is no purchase to read and no sale-wide window, so the item's `terms` apply.
   */
  window: RefundWindow | null;
  isHolder: boolean;
  /** The item has been returned, or its right to a return is spent. */
  used?: boolean;
  /** The token is not minted, or is burned, so `window` is that of the sale as a whole. */
  absent?: boolean;
  /** The window is this account's own, and says nothing of another's. */
  personal?: boolean;
  /** Divisible items only: the most that the account may return. */
  returnable?: RefundAmount;
  /** The contract's quote for the token, or for all of `returnable`. Left out if its currency is unknown. */
  quote?: RefundQuote;
  rules?: RefundRules;
  /** The window is `none` only because the contract shows no sign of refunds, so they may be made elsewhere. */
  noRefundCall?: boolean;
  /** The account has asked for a refund and has yet to collect it. `at`: when it can, if that is known. */
  claim?: { ready: boolean; at?: RefundDeadline; amount?: RefundAmount };
}

/** Dates a block: `origin + block * blockTime`, in milliseconds. */
export interface RefundPace {
  origin: number;
  blockTime: number;
}

export interface RefundReading {
  /** The block that was read; the oldest, if there were several. */
  height: number | bigint;
  /** Chain time in milliseconds: the head's timestamp, or the node's own clock if `live`. */
  now: number;
  /** The head's own timestamp in milliseconds, which tells a chain that was reset from a node that lags. */
  minedAt?: number;
  /** `now` is the present even if the head is old, so the device's clock need not be asked. */
  live?: boolean;
  /** The step of the chain's clock: 1000 where it counts seconds, so that a deadline's own second counts in full. */
  resolution?: number;
  /** What dated this reading's estimates. When it changes the store dates its other estimates anew, all at once. */
  pace?: RefundPace;
  /** These facts are the source's own, so its `dryRun` can confirm or correct them. An indexer's leave it out. */
  checkable?: boolean;
  /** In the order asked. An error with the code `unreachable` leaves the last known facts standing. */
  facts: (RefundFacts | RefundError)[];
}

export type RefundSending =
  | { ticket: string; transaction?: string; explorerUrl?: string }
  | "declined"
  /** Certain that nothing left the wallet. */
  | { unsent: RefundReason; cause?: unknown };

export type RefundProgress = {
  /** Replaces the stored ticket, when the source has learnt something worth keeping. */
  ticket?: string;
  /** Names the transaction, so that one is never counted for two returns. */
  transaction?: string;
  /** The network fee that the account paid for this ticket's transaction, once it is mined. */
  fee?: RefundAmount;
  /** That block's time, in milliseconds. */
  at?: number;
  explorerUrl?: string;
  /** Once the `return` is mined: the places, among the call's lines, of those that a batch left where they were. */
  skipped?: number[];
} & (
  | { step: "signing" | "submitted"; slow?: boolean }
  | { step: "confirmed" }
  /** One of a call's `actions` is mined and has worked, and more are to come: `prepare` them `after` this ticket. */
  | {
      step: "paused";
      height: number | bigint;
      done: RefundAction[];
      /** Empty after a `revoke` that ended the return before it was made. */
      next: RefundAction[];
      /** The money has come, and only a `revoke` is left. */
      paid?: RefundAmount;
    }
  /** An ending that is not `final` is checked again for a while, in case its block is replaced. */
  | {
      step: "completed";
      height: number | bigint;
      final: boolean;
      paid?: RefundAmount;
    }
  | {
      step: "rejected";
      height: number | bigint;
      final: boolean;
      reason: RefundReason;
      cause?: unknown;
      /** The chain that it was sent to has been reset, so the return is void. */
      gone?: boolean;
    }
);

/** What a buyer should know before paying for an item that someone else holds. */
export interface RefundOutlook {
  resale: RefundResale;
  /** Whether a dry run as the present holder was paid. Left out where that cannot be told. */
  pays?: boolean;
}

/** What one account's return would do. `payout: null`: it passes, and the node cannot show what it pays. */
export type RefundTrial =
  | {
      payout: RefundQuote | null;
      /** The contract's quote, in the currency that was paid. */
      quoted?: RefundQuote;
    }
  | { reason: RefundReason; cause?: unknown };

/** Either is left out where it cannot be told. A `reason` is given only if the thorough dry run fails too. */
export interface RefundTrials {
  /** As the item's holder. With no purchase to read, as the holder of a token that was sold lately. */
  holder?: RefundTrial;
  /** After a transfer to the account, or with none to a plain one. Tried for a resale, and where a stranger's return fails. */
  nextOwner?: RefundTrial;
}

/** Everything refundkit asks of a chain. A source uses no `this`, so it can be spread, and leaves no timer running. */
export interface RefundSource<Wallet = unknown> extends RefundHistorySource {
  /** The same string for every spelling of one item, chain included. Throws a `RefundError` for a bad item. */
  key(item: RefundItem): string;
  /** The same string for every spelling of one account. Throws a `RefundError` for a bad one. */
  accountKey(account: string): string;
  /** Reads any number of valid items, all on one chain. A throw fails them all. */
  read(items: readonly RefundItem[], context: RefundContext): Promise<RefundReading>;
  /** The dry run, for distinct items on one chain. Throws if it cannot tell; never refuses a line on a guess. */
  prepare(lines: readonly RefundLine[], context: RefundPrepareContext): Promise<RefundPlan>;
  /** Dry runs in bulk, each from the same state, for items on one chain. Without it, buttons use `prepare`. */
  dryRun?(
    offers: readonly {
      item: RefundItem;
      sale?: RefundSale;
      /** It was refused before: skip the thorough dry run, and leave out what does not pass. */
      quick?: boolean;
    }[],
    context: RefundContext & { height?: number },
  ): Promise<RefundTrials[]>;
  /** A ticket, stored before the wallet is asked, from which `check` can tell whether the call happened. */
  intend(call: RefundCall): Promise<string>;
  /** Asks the wallet once, on the call's chain and account. A throw means that the call may have gone out. */
  send(call: RefundCall & { ticket: string }, wallet: Wallet): Promise<RefundSending>;
  /**
   * Asks once. A throw means unknown, never failed. The wallet is given only while it has the ticket's account.
   * `taken` are the transactions of other returns of the same items, which a search must pass over.
   */
  check(ticket: string, context: { wallet?: Wallet; taken?: readonly string[] }): Promise<RefundProgress>;
  /** Reports the wallet's account as soon as it can, without a prompt, and again on each change. */
  watchAccount(wallet: Wallet, onChange: (account: string | null) => void): () => void;
  /** Dry runs as the item's holder. Without it nothing is promised about a resale. */
  inspect?(item: RefundItem, context: RefundContext): Promise<RefundOutlook>;
  /** For a source that hears of changes sooner than a poll would. */
  subscribe?(onChange: () => void): () => void;
}
