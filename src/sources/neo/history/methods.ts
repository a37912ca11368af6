import { quoted, RefundError } from "../../../state/error.js";
import type { RefundHistorySource, RefundItemDetails } from "../../../state/history.js";
import { defined } from "../../../state/plain-data.js";
import type { RefundItem } from "../../../state/types.js";
import { askOne } from "../ask.js";
import type { Chain } from "../chain.js";
import { readContracts } from "../contracts.js";
import { type Hash, subjectOf, toHash } from "../identity.js";
import { balanceOf } from "../script.js";
import { asInteger } from "../stack.js";
import { findItems, findSample, readOwner } from "./find-items.js";
import { findReturns, verifyReturn } from "./find-returns.js";

export function historyMethods(chainOf: (item: { chainId: number }) => Chain): Required<RefundHistorySource> {
  const accountKey = (account: string): Hash => toHash(account, "invalid-account");
  return {
    findItems: (collections, { account }) => findItems(chainOf(collections[0]!), collections, accountKey(account)),
    findReturns: (collections, search) =>
      findReturns(chainOf(collections[0]!), collections, accountKey(search.account), search),
    verifyReturn({ transaction, account, ...collection }) {
      const digits = /^(?:0x)?([\da-f]{64})$/i.exec(String(transaction).trim())?.[1];
      if (!digits) throw new RefundError("invalid-option", `transaction ${quoted(transaction)} is not a hash.`);
      return verifyReturn(chainOf(collection), collection, `0x${digits.toLowerCase()}`, account && accountKey(account));
    },
    explain: (item, { account }) => explain(chainOf(item), item, account && accountKey(account)),
    findSample: (collection) => findSample(chainOf(collection), collection),
  };
}

/** Nodes index transfers by account, so a past return is found only for the account asked about. */
async function explain(chain: Chain, item: RefundItem, account: Hash | null): Promise<RefundItemDetails> {
  const { contract, id } = subjectOf(item);
  const manifest = (await readContracts(chain, [contract])).get(contract)!;
  if (manifest instanceof RefundError) return { detected: {} };
  const { isNft, refunds, namesBuyer } = manifest;

  const readHolder = async (): Promise<Hash | undefined> => {
    if (id !== undefined) return readOwner(chain, contract, id);
    return account && asInteger((await askOne(chain, balanceOf(contract, account)))[1]) ? account : undefined;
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
    returned: history?.returns.find(({ lines }) => lines.some((line) => subjectOf(line.item).id === id)),
  });
}
