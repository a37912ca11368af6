import { quoted, RefundError } from "../../state/error.js";
import type { RefundChainReturn, RefundCollection, RefundHistorySource } from "../../state/history.js";
import type { RefundItem } from "../../state/types.js";
import type { DemoChain } from "./chain.js";
import { accountKey, type DemoToken, holderOf, key } from "./rules.js";

/** The demo chain's items and returns. It is small enough for every search to be complete. */
export function demoHistory(chain: DemoChain): Required<RefundHistorySource> {
  function tokensOf(collections: readonly RefundCollection[]): DemoToken[] {
    chain.mine();
    return [...chain.tokens.values()].filter((token) => isWithin(collections, token));
  }

  /** Newest first. A return that was claimed later is given once, as its claim. */
  function returnsOf(collections: readonly RefundCollection[]): RefundChainReturn[] {
    chain.mine();
    return [...chain.transactions].reverse().flatMap(([ticket, { key, account, quantity, actions, paid, ending }]) => {
      const token = chain.tokens.get(key)!;
      const waiting = actions[0] === "return" && !paid && !!token.claim;
      const isPayment = !!paid && actions[0] !== "revoke";
      if (!ending || ending.step === "rejected" || !(waiting || isPayment) || !isWithin(collections, token)) return [];
      const { chainId } = token;
      const lines = [{ item: itemOf(token), quantity }];
      const notes = { fee: ending.fee, endedAt: ending.at!, explorerUrl: chain.explorerUrlOf(ticket) };
      return { id: ticket, transaction: ticket, account, chainId, lines, paid, waiting, final: true, ...notes };
    });
  }

  return {
    findItems: async (collections, { account }) => ({
      items: tokensOf(collections).flatMap((token) => (holderOf(token) === account ? itemOf(token) : [])),
      complete: true,
    }),
    findReturns: async (collections, { account }) => ({
      returns: returnsOf(collections).filter((each) => each.account === account),
      complete: true,
    }),
    async verifyReturn({ transaction, account, ...collection }) {
      const found = returnsOf([collection]).find((each) => each.transaction === transaction);
      if (!chain.transactions.get(transaction)?.ending) {
        throw new RefundError("unconfirmed", `The demo chain has not mined ${quoted(transaction)}. Ask again later.`);
      }
      return found && (!account || accountKey(account) === found.account) ? found : null;
    },
    async explain(item) {
      const returned = returnsOf([item]).find(({ lines }) => key(lines[0]!.item) === key(item));
      const token = chain.tokens.get(key(item));
      return { holder: token && holderOf(token), detected: { dialect: "demo" }, returned };
    },
    async findSample(collection) {
      const token = tokensOf([collection]).reverse().find(holderOf);
      return { item: token && itemOf(token), holder: token && holderOf(token), complete: true };
    },
  };
}

function isWithin(collections: readonly RefundCollection[], item: RefundItem): boolean {
  const keyOf = ({ chainId, contract }: RefundCollection): string => key({ chainId, contract });
  return collections.some((collection) => keyOf(collection) === keyOf(item));
}

function itemOf({ chainId, contract, tokenId, name, image }: DemoToken): RefundItem {
  return { chainId, contract, tokenId, name, image };
}
