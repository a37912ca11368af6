/** Something a person can buy and perhaps return. */
export interface RefundItem {
  /** On Neo, the network magic. */
  chainId: number;
  contract: string;
  /** None for a fungible token or before a mint. On Neo, the id's bytes in hex. */
  tokenId?: bigint | number | string;
  /** The seller's advertised terms. Used only where the chain has no purchase to read. */
  terms?: RefundTermsOffer;
  name?: string;
  image?: string;
  policyUrl?: string;
}

/** `until` is in milliseconds since 1970. */
export type RefundTermsOffer = { until: number } | { days: number } | "final-sale";

export interface RefundDeadline {
  /** The last moment accepted, in milliseconds since 1970. */
  at: number;
  /** The date was worked out from a block number. */
  estimated: boolean;
}

export interface RefundAmount {
  value: bigint;
  decimals: number;
  symbol: string;
  /** Names the currency and its chain. Total by this, never by symbol: anyone can copy a symbol. */
  currency: string;
}

export interface RefundQuote extends RefundAmount {
  /** Divisible items only: how much of the item the sum is for. */
  quantity?: RefundAmount;
}

export interface RefundWindow {
  status: "open" | "closed" | "none";
  /** `null`: no date is known, which never means "for ever". */
  deadline: RefundDeadline | null;
  /** Before a purchase: how long the window will last. */
  days?: number;
  /** Returns have not started. `null`: they start on a condition, not a date. */
  opens?: RefundDeadline | null;
}

/** How a refund differs from the whole price, paid at once for the token. */
export interface RefundRules {
  /** The sum falls with time. */
  falls?: boolean;
  /** The share that the seller keeps, in percent. */
  penalty?: number;
  item?: RefundCall["item"];
  /** The money is claimed in a later step. */
  paidLater?: boolean;
}

export type RefundReason =
  | "expired"
  | "already-used"
  | "not-eligible"
  | "not-owner"
  | "not-open-yet"
  | "locked"
  | "too-many"
  | "seller-cannot-pay"
  | "takes-other"
  | "amount-changed"
  | "fee-changed"
  | "interrupted"
  | "not-paid"
  | "no-gas"
  | "cancelled"
  | "dropped"
  | "wrong-account"
  | "wrong-chain"
  | "no-connection"
  | "wallet-failed"
  | "in-progress"
  | "unreadable"
  | "unknown";

export type RefundEligibility = "not-connected" | "not-holder" | "checking" | "unavailable" | "eligible" | "blocked";
export type RefundStep = "approving" | "signing" | "submitted" | "confirmed" | "waiting" | "claimable" | "completed";

export interface RefundReceipt {
  /** Left out where the node cannot show the payment. */
  paid?: RefundAmount;
  /** Set where `paid` is one sum for this many items, and cannot be split among them. */
  sharedBy?: number;
  /** What the buyer agreed to receive. Set only where `paid` falls short of it. */
  agreed?: RefundAmount;
  /** What became of the item, where it did not leave the wallet. */
  item?: RefundCall["item"];
  /** An approval that was given for this return is still in force. */
  approvalStands?: boolean;
  /** In a return of several transactions: the one in hand, or the next. */
  action?: RefundAction;
  explorerUrl?: string;
}

/** How a return stands between two of its transactions. */
export interface RefundPause {
  /** Nothing more is sent until the buyer goes on. */
  paused?: boolean;
  /** Why the last try at the next step failed. */
  failure?: RefundReason;
  /** What a claim will pay. */
  due?: RefundAmount;
  claimableAt?: RefundDeadline | null;
}

export type RefundState = {
  window: RefundWindow;
  isHolder: boolean;
  /** How much of a divisible item the account may return. */
  returnable?: RefundAmount;
  /** What the contract says it would pay.  */
  quote?: RefundQuote;
  /** What a dry run saw a return pay. */
  payout?: RefundQuote;
  /** How the dry run of these terms stands. Left out where there is nothing to check, or nobody has asked. */
  check?: "checking" | "checked" | "unavailable";
  /** For a resale: whether the right to return passes to the buyer. Set once it has been checked. */
  resale?: RefundResale;
  /** Why the present holder's return fails, where that proves nothing about the next owner's. */
  holderReason?: RefundReason;
  rules?: RefundRules;
  /** A finished partial return, shown beside the state of the rest until dismissed. */
  lastReturn?: RefundReceipt;
  /** A return has ended, and what is left of the item could not be read: `window` is as it stood before. */
  restUnknown?: boolean;
} &
  /** `reason`: why a return would fail. It is the holder's own, and for anyone else the next owner's. */
  (
    | { status: "open"; eligibility: RefundEligibility; reason?: RefundReason }
    | ({ status: "pending"; step: RefundStep; slow?: boolean } & RefundReceipt & RefundPause)
    | { status: "expired" }
    | {
        status: "non-refundable";
        reason: "not-eligible" | "already-used";
        /** This account returned it, and has dismissed the receipt. */
        returned?: boolean;
      }
    /** `blocked`: why a dry run since has refused it. */
    | {
        status: "rejected";
        reason: RefundReason;
        canRetry: boolean;
        blocked?: RefundReason;
        approvalStands?: boolean;
        explorerUrl?: string;
      }
  );

export type RefundStatus = RefundState["status"];

/** One of the five states, or one of the two ways of not knowing. */
export type RefundDisplayState = RefundState | "loading" | "unavailable";

export interface RefundLine {
  item: RefundItem;
  /** In base units. Default: all that can be returned. */
  quantity?: bigint;
  /** Set by the store on a return's divisible lines: what `quantity` counts. */
  unit?: Omit<RefundAmount, "value">;
}

export type RefundWarning =
  "pays-less" | "pays-elsewhere" | "pays-other-currency" | "unmeasured" | "partly-measured" | "fee-exceeds-refund";

/** One transaction of a return. `claim` collects the money, and `revoke` takes an approval back. */
export type RefundAction = "approve" | "return" | "claim" | "revoke";

/** One return: one signature, unless it has `actions`. */
export interface RefundCall {
  /** Each holds the very `item` object that was asked about and, if it is divisible, the quantity to return. */
  lines: RefundLine[];
  /** What the dry run saw the account receive. `null`: it could not be measured. */
  payout: RefundAmount | null;
  quoted?: RefundAmount;
  /** The network fee, estimated. */
  fee?: RefundAmount;
  /** A paymaster may cover the fee. */
  sponsored?: boolean;
  /** The refund falls with time, and `payout` is what it will still be in ten minutes. */
  atLeast?: boolean;
  /** With `atLeast`: what it pays at this moment. The last check holds this to the sum agreed. */
  current?: RefundAmount;
  /** What becomes of the item where it stays in the wallet. `none`: there is no token to hand back. */
  item?: "voided" | "kept" | "none";
  /**
   * The transactions still to be made, in order, where they are not just one `return`. `payout` is for them all.
   * With a `tokenId`, a `revoke` among them means that the approval covers the whole collection.
   */
  actions?: RefundAction[];
  /** Set where the `claim` cannot follow at once. `null`: its date is not known. */
  claimableAt?: RefundDeadline | null;
  /** The source's own notes, for `intend` and `send`. */
  payload: unknown;
}

export interface RefundPlan {
  calls: RefundCall[];
  refused: { line: RefundLine; reason: RefundReason; cause?: unknown }[];
  /** Each must be acknowledged before anything is sent. */
  warnings: RefundWarning[];
  /** Every line in the order asked, set by the store. */
  lines?: RefundLine[];
  /** Whom the plan was measured for, set by the store. */
  account?: string;
}

/** How an item is on offer: new from its seller, or from someone who holds it. */
export type RefundSale = "primary" | "resale";

/** Whether the right to return goes with an item when it changes hands. */
export type RefundResale = "transfers" | "ends" | "unknown";
