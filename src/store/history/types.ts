import type { RefundError } from "../../state/error.js";
import type {
  RefundChainReturn,
  RefundCollection,
  RefundFoundItems,
  RefundItemDetails,
  RefundSample,
  RefundSampleOptions,
  RefundSearchOptions,
  RefundSearchResult,
  RefundTransactionQuery,
} from "../../state/history.js";
import type {
  RefundAmount,
  RefundItem,
  RefundReason,
  RefundResale,
  RefundState,
  RefundStatus,
  RefundWarning,
} from "../../state/types.js";
import type { RefundReturn } from "../returns/types.js";

export interface RefundFindOptions<Found> extends RefundSearchOptions {
  /** Default: the connected one. */
  account?: string;
  /** Called with all that has been found so far. */
  onProgress?(found: Found): void;
}

export interface RefundFoundReturns extends RefundSearchResult {
  /** Newest first. */
  returns: RefundReturn[];
}

export type RefundVerifiedReturn = RefundReturn & RefundChainReturn;

export interface RefundExplanation extends Omit<RefundItemDetails, "returned"> {
  /** Whose return was tried: the account asked about, else the holder. */
  account?: string;
  status: RefundStatus | "unavailable";
  state?: RefundState;
  /** Why that account cannot return the item. */
  reason?: RefundReason;
  /** The state and the reason, in plain English. */
  text: string;
  /** What a return would pay now. `null`: it would pass, and the node cannot show the payment. */
  payout?: RefundAmount | null;
  warnings: RefundWarning[];
  resale: RefundResale;
  returned?: RefundVerifiedReturn;
  /** What could not be read or tried, and the remedy. */
  error?: RefundError;
}

export interface RefundHistoryMethods {
  /**
   * All that the account holds in up to 100 collections, whatever its state. If it is not `complete`, call it again:
   * the search goes on where it stopped.
   *
   * @example
   * const { items, complete } = await refunds.findItems([{ chainId: 1, contract }]);
   */
  findItems(
    collections: readonly RefundCollection[],
    options?: RefundFindOptions<RefundItem[]>,
  ): Promise<RefundFoundItems>;
  /**
   * The account's returns from the chain, merged with those of this device. It goes on as `findItems` does.
   *
   * @example
   * const { returns, complete } = await refunds.findReturns([{ chainId: 1, contract }]);
   */
  findReturns(
    collections: readonly RefundCollection[],
    options?: RefundFindOptions<RefundReturn[]>,
  ): Promise<RefundFoundReturns>;
  /**
   * The return that a transaction made. `null` is a proven no. It throws while that cannot be told.
   *
   * @example
   * const returned = await refunds.verifyReturn({ chainId: 1, contract, transaction });
   * if (returned?.final) closeOrder(returned.id, returned.paid);
   */
  verifyReturn(query: RefundTransactionQuery): Promise<RefundVerifiedReturn | null>;
  /**
   * Why an item can or cannot be returned. `account` defaults to the connected one, and then to the holder.
   *
   * @example
   * const { holder, text, payout } = await refunds.explain(item, { account: customer });
   */
  explain(item: RefundItem, options?: { account?: string }): Promise<RefundExplanation>;
  /**
   * A token of the collection that somebody holds, to try a return with.
   *
   * @example
   * const { item, holder } = await refunds.findSample({ chainId: 1, contract });
   */
  findSample(collection: RefundCollection, options?: RefundSampleOptions): Promise<RefundSample>;
}
