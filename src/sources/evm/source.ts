import { RefundError } from "../../state/error.js";
import { lazyHistory } from "../../state/lazy-history.js";
import type { RefundSource } from "../../state/source.js";
import { createChains } from "./chain.js";
import type { EvmSourceOptions } from "./options.js";
import { read } from "./read/read.js";
import { accountKey, contractOf, idOf } from "./rpc/values.js";
import type { EvmWallet } from "./transactions/wallet.js";
import { watchAccount } from "./transactions/watch-account.js";

type EvmSource = Required<Omit<RefundSource<EvmWallet>, "subscribe">>;

/**
 * Reads refund terms from EVM chains, and sees returns through with a viem wallet client.
 *
 * @example
 * const source = evmSource({ clients: [publicClient] });
 * const refunds = createRefundStore({ source, wallet });
 */
export function evmSource(options: EvmSourceOptions): EvmSource {
  const chainOf = createChains(options);
  // The first badge waits for neither.
  const loadTrials = lazy(() => import("./dry-run/trials.js"));
  const loadReturns = lazy(() => import("./returns.js"));

  return {
    key(item) {
      return `${chainOf(item.chainId).id}:${contractOf(item)}:${idOf(item) ?? ""}`;
    },
    accountKey,
    async read(items, { account }) {
      if (!items.length) throw new RefundError("invalid-item", "There is nothing to read. Pass at least one item.");
      const chain = chainOf(items[0]!.chainId);
      return read(chain, items, account ? accountKey(account) : null);
    },
    dryRun: async (offers, context) => (await loadTrials()).dryRunOffers(chainOf, offers, context),
    inspect: async (item, context) => (await loadTrials()).inspect(chainOf, item, context),
    async prepare(lines, context) {
      const plan = await (await loadReturns()).prepare(chainOf, lines, context);
      for (const call of plan.calls) if (options.paymasters?.[lines[0]!.item.chainId]) call.sponsored = true;
      return plan;
    },
    intend: async (call) => (await loadReturns()).intend(chainOf, call),
    send: async (call, wallet) => (await loadReturns()).send(chainOf, call, wallet, options.paymasters),
    check: async (ticket, context) => (await loadReturns()).check(chainOf, ticket, context),
    watchAccount,
    ...lazyHistory(async () => (await import("./history/methods.js")).historyMethods(chainOf)),
  };
}

/** Only a success is kept, so a failed import is tried again. */
function lazy<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let module: Module | undefined;
  return async () => (module ??= await load());
}
