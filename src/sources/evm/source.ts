import type { WalletClient } from "viem";
import { RefundError } from "../../state/error.js";
import type { RefundSource } from "../../state/source.js";
import { parseTokenId } from "../../state/token-id.js";
import { accountKey, parseAddress } from "./rpc/address.js";
import { createChains } from "./chain.js";
import type { EvmSourceOptions } from "./options.js";
import { read } from "./read/read.js";
import { watchAccount } from "./transactions/watch-account.js";

type Returns = typeof import("./returns.js");

/** Reads refund terms from EVM chains, and sees returns through with a viem wallet client. */
export function evmSource(
  options: EvmSourceOptions,
): Required<Omit<RefundSource<WalletClient>, "subscribe" | "dryRun">> {
  const chainOf = createChains(options);

  // A page of badges never needs it. Only a success is kept, so a failed import is tried again.
  let returns: Returns | undefined;
  const loadReturns = async (): Promise<Returns> => (returns ??= await import("./returns.js"));

  return {
    key({ chainId, contract, tokenId }) {
      const id = tokenId === undefined || tokenId === null ? "" : parseTokenId(tokenId);
      return `${chainOf(chainId).id}:${parseAddress(contract, "contract", "invalid-item")}:${id}`;
    },
    accountKey,
    async read(items, { account }) {
      if (!items.length) throw new RefundError("invalid-item", "There is nothing to read. Pass at least one item.");
      return read(chainOf(items[0]!.chainId), items, account ? accountKey(account) : null);
    },
    prepare: async (lines, context) => (await loadReturns()).prepare(chainOf, lines, context),
    inspect: async (item, context) => (await loadReturns()).inspect(chainOf, item, context),
    intend: async (call) => (await loadReturns()).intend(chainOf, call),
    send: async (call, wallet) => (await loadReturns()).send(chainOf, call, wallet, options.paymasters),
    check: async (ticket, context) => (await loadReturns()).check(chainOf, ticket, context),
    watchAccount,
  };
}
