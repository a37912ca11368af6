import type { Address, Hash } from "viem";
import { quoted, RefundError } from "../../../state/error.js";
import type { RefundChainReturn, RefundTransactionQuery } from "../../../state/history.js";
import type { Chain } from "../chain.js";
import { accountKey, NOBODY } from "../rpc/values.js";
import { createReturnsCursor, searchReturns } from "./find-returns.js";
import { joinClaim, requestsOf } from "./join-claims.js";
import { readCollection } from "./read-collections.js";
import { type Found, readMined, readReturns } from "./read-returns.js";
import { readRefundFunctions, type RefundFunctions } from "./refund-functions.js";
import { type Search, startSearch } from "./search.js";

export async function verifyReturn(chain: Chain, query: RefundTransactionQuery): Promise<RefundChainReturn | null> {
  const { chainId, contract, transaction, account } = query;
  const hash = (typeof transaction === "string" ? transaction.trim().toLowerCase() : "") as Hash;
  if (!/^0x[\da-f]{64}$/.test(hash)) {
    const message = `transaction ${quoted(transaction)} is not a transaction's hash. Pass 0x and 64 hex digits.`;
    throw new RefundError("invalid-option", message);
  }

  const search = await startSearch(chain);
  const collection = await readCollection(search, { chainId, contract }, NOBODY);
  const [mined, [functions]] = await Promise.all([readMined(search, hash), readRefundFunctions(search, [collection])]);
  const found = await readReturns(search, functions!, mined, account ? accountKey(account) : undefined);
  const first = found.find(({ part }) => part !== "claim") ?? found[0];
  if (!first) return null;
  return first.part === "claim" ? withRequest(search, functions!, first) : first.returned;
}

/** A claim is part of a return only if the account had handed an item back before. */
async function withRequest(
  search: Search,
  functions: RefundFunctions,
  claim: Found,
): Promise<RefundChainReturn | null> {
  const { account, lines, transaction } = claim.returned;
  const namesItem = lines[0]!.item.tokenId !== undefined;
  const { found, complete } = await searchReturns({ ...search, head: claim.block }, [functions], {
    account: account as Address,
    cursor: createReturnsCursor(),
    isEnough: (soFar) => namesItem && requestsOf(claim, soFar).length > 0,
  });
  const requests = requestsOf(claim, found);
  if (requests.length) return { ...joinClaim(claim, requests), ...(!namesItem && !complete && { paid: undefined }) };
  if (complete && claim.doubt) throw claim.doubt;
  if (complete) return null;
  throw new RefundError("unconfirmed", `${transaction} is a claim, and the search for its request did not finish.`);
}
