import type { AbiFunction } from "viem";
import type { ViewCall } from "../lens/view-call.js";
import type { DeadlineUnit } from "../time/timeline.js";

/**
 * `escrow`: the views are an escrow's, and the call goes to the payment token.
 * `sale`: a crowdfund or presale with no token to hand back. Its holder is whoever paid in.
 */
export type TokenKind = "erc721" | "erc1155" | "erc20" | "escrow" | "sale";

/** A signature such as `"refund(uint256)"`, or the function's item from a viem ABI. */
export type DialectFunction = string | AbiFunction;

/**
 * A view, such as `"deadlineOf(uint256)"`. An `address` is given the account, and a number the token's id.
 * The long form picks one `field` (from 0) `of` several returned, or tests whether a text `equals` another.
 * An ABI item knows how many it returns, so it needs no `of`.
 */
export type DialectView =
  DialectFunction | { view: DialectFunction; field: number; of?: number } | { view: DialectFunction; equals: string };

export type OneOrMore<Value> = Value | readonly Value[];

/** Each view is optional on the contract, and in a list the first that the contract has is used. */
export interface DialectViews {
  /** Gives a number; 0 for no window. */
  deadline?: OneOrMore<DialectView>;
  /** When returns start, in the deadline's unit. */
  opens?: OneOrMore<DialectView>;
  /** False before the deadline: not open yet. False with no deadline view: closed. */
  active?: OneOrMore<DialectView>;
  /** False until some condition is met, such as a missed milestone or a cancelled event. */
  started?: OneOrMore<DialectView>;
  /** True once the window has closed for good. */
  ended?: OneOrMore<DialectView>;
  /** True once the item has been returned. Any one of a list is enough. */
  used?: OneOrMore<DialectView>;
  /** True for an item sold with no right of return. Any one of a list is enough. */
  excluded?: OneOrMore<DialectView>;
  /** False, while the window is open, for an item that cannot be returned. */
  eligible?: OneOrMore<DialectView>;
  quote?: OneOrMore<DialectView>;
  /** The payment token's address; zero for the chain's own currency. */
  currency?: OneOrMore<DialectView>;
  /** The most that the account may return, where that can be less than its balance. */
  returnable?: OneOrMore<DialectView>;
  /** How long a new purchase's window lasts, in seconds. */
  duration?: OneOrMore<DialectView>;
  /** The share of the price that the seller keeps, in hundredths of a percent. */
  penalty?: OneOrMore<DialectView>;
  /** For a `sale`: what the account has paid in and not had back. */
  paidIn?: OneOrMore<DialectView>;
  /** When a refund that was asked for can be claimed, in seconds since 1970. */
  claimAt?: OneOrMore<DialectView>;
}

export interface DialectDefinition extends DialectViews {
  name: string;
  token: TokenKind;
  /**
   * The call that makes a return. Numbers are the id and then the quantity, as far as the token has them; arrays take
   * several items at once; an `address` is the escrow, or else the account.
   * Of a list, the dry run finds the one that exists.
   */
  refund: OneOrMore<DialectFunction>;
  /** An optional call for several items. */
  batch?: DialectFunction;
  /** The call that collects the money where `refund` itself pays nothing. Its arguments are filled in as `refund`'s. */
  claim?: OneOrMore<DialectFunction>;
  /** Seconds from `refund` until `claim` works. Default: the dry run finds out. */
  claimDelay?: number;
  /** Set where the item stays in the wallet: `voided` if it stops working, `kept` if not. Default: it is taken. */
  item?: "voided" | "kept";
  /** The refund falls as time passes, so the buyer is promised what it will still be in ten minutes. */
  falling?: boolean;
  /** A contract speaks the dialect if it has a `deadline` view and all of these. With neither, it must be named. */
  requires?: OneOrMore<DialectView>;
  /** Default: whichever unit alone gives a plausible date. */
  unit?: DeadlineUnit;
  /** A return still works at the deadline itself. It holds for a block only if `unit` is `"blocks"`. */
  inclusive?: boolean;
  /** The quote is for one whole token, not for all that the account may return. */
  quotePerToken?: boolean;
  /** The quote is in the chain's own currency, unless `currency` names another. */
  quoteInNative?: boolean;
}

export interface View {
  viewCall: ViewCall;
  equals?: string;
}

export type Role = keyof DialectViews | "requires";

/** Made by `defineDialect`. Its calls are signatures. */
export interface Dialect extends Omit<DialectDefinition, Role | "refund" | "batch" | "claim"> {
  refund: readonly string[];
  batch?: string;
  claim: readonly string[];
  views: Record<Role, View[]>;
  /** Built in, so its views and calls are guesses from their names. A marketplace's own are taken at their word. */
  isBuiltIn?: boolean;
}
