import type { RefundHistorySource } from "../../../state/history.js";
import type { ChainFinder } from "../chain.js";
import { explain } from "./explain.js";
import { findItems } from "./find-items.js";
import { findReturns } from "./find-returns.js";
import { findSample } from "./find-sample.js";
import { verifyReturn } from "./verify-return.js";

export function historyMethods(chainOf: ChainFinder): Required<RefundHistorySource> {
  return {
    findItems: (collections, search) => findItems(chainOf(collections[0]!.chainId), collections, search),
    findReturns: (collections, search) => findReturns(chainOf(collections[0]!.chainId), collections, search),
    verifyReturn: (query) => verifyReturn(chainOf(query.chainId), query),
    explain: (item, { account }) => explain(chainOf, item, account),
    findSample: (collection, options) => findSample(chainOf(collection.chainId), collection, options),
  };
}
