import { RefundError } from "../../../state/error.js";
import type { RefundHistorySource, RefundItemDetails } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import type { RefundItem } from "../../../state/types.js";
import { parseTransactionHash } from "../../history.js";
import { readViews } from "../call-views.js";
import type { Chain } from "../chain.js";
import { readManifests } from "../contracts.js";
import { asInteger } from "../encoding.js";
import { type Hash, parseItem, toHash } from "../identifiers.js";
import { balanceOf } from "../script.js";
import { findItems, findSample, readOwner } from "./find-items.js";
import { findReturns, verifyReturn } from "./find-returns.js";

export function historyMethods(chainOf: (item: { chainId: number }) => Chain): Required<RefundHistorySource> {
  const accountKey = (account: string): Hash => toHash(account, "invalid-account");
  return {
    findItems: (collections, { account }) => findItems(chainOf(collections[0]!), collections, accountKey(account)),
    findReturns: (collections, search) =>
      findReturns(chainOf(collections[0]!), collections, accountKey(search.account), search),
    verifyReturn: ({ transaction, account, ...collection }) =>
      verifyReturn(chainOf(collection), collection, parseTransactionHash(transaction), account && accountKey(account)),
    explain: (item, { account }) => explain(chainOf(item), item, account && accountKey(account)),
    findSample: (collection) => findSample(chainOf(collection), collection),
  };
}

/** Nodes index transfers by account, so a past return is found only for the account asked about. */
async function explain(chain: Chain, item: RefundItem, account: Hash | null): Promise<RefundItemDetails> {
  const { contract, id } = parseItem(item);
  const manifest = (await readManifests(chain, [contract])).get(contract)!;
  if (manifest instanceof RefundError) return { detected: {} };
  const { isNft, refunds, namesBuyer } = manifest;

  const readHolder = async (): Promise<Hash | undefined> => {
    if (id !== undefined) return readOwner(chain, contract, id);
    return account && asInteger((await readViews(chain, balanceOf(contract, account)))[1]) ? account : undefined;
  };
  const collection = { chainId: item.chainId, contract: item.contract };
  const [holder, history] = await Promise.all([
    readHolder(),
    // A node with no index of transfers only leaves this detail out.
    account ? findReturns(chain, [collection], account).catch(() => undefined) : undefined,
  ]);
  const call = isNft ? "refund(tokenId)" : namesBuyer ? "refund(buyer, amount)" : "refund(amount)";
  return defined({
    holder,
    detected: { token: isNft ? "nep11" : "nep17", ...(refunds && { deadlineUnit: "milliseconds", call }) },
    returned: history?.returns.find(({ lines }) => lines.some((line) => parseItem(line.item).id === id)),
  });
}
