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

  /** Newest first. A return that is claimed later keeps its id, and takes the rest from its claim. */
  function returnsOf(collections: readonly RefundCollection[]): RefundChainReturn[] {
    chain.mine();
    return [...chain.transactions].reverse().flatMap(([id, { key, account, quantity, actions, claimedBy = id }]) => {
      const token = chain.tokens.get(key)!;
      const { ending, paid } = chain.transactions.get(claimedBy)!;
      if (actions[0] !== "return" || !ending || ending.step === "rejected" || !isWithin(collections, token)) return [];
      const lines = [{ item: itemOf(token), quantity }];
      const mined = {
        transaction: claimedBy,
        fee: ending.fee,
        endedAt: ending.at!,
        explorerUrl: chain.explorerUrlOf(claimedBy),
      };
      return { id, account, chainId: token.chainId, lines, paid, waiting: !paid, final: !!paid, ...mined };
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
      const found = returnsOf([collection]).find((each) => [each.id, each.transaction].includes(transaction));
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
