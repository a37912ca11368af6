import { quoted, RefundError } from "../../state/error.js";
import { lazyHistory } from "../../state/lazy-history.js";
import type { RefundSource } from "../../state/source.js";
import type { Chain, NeoSourceOptions } from "./chain.js";
import { type Hash, parseItem, toHash } from "./identifiers.js";
import type { Invocation } from "./invocation.js";
import { readItems } from "./read.js";
import type { Ticket } from "./send.js";
import { type NeoWallet, watchAccount } from "./wallets.js";

const loadReturns = (): Promise<typeof import("./returns.js")> => import("./returns.js");

/**
 * Refunds of NEP-11 and NEP-17 tokens on Neo N3. An item's `chainId` is the network magic.
 *
 * @example
 * const refunds = createRefundStore({ source: neoSource({ rpcUrl }), wallet });
 */
export function neoSource({ rpcUrl, explorerUrl, contracts = [] }: NeoSourceOptions): RefundSource<NeoWallet> {
  if (!/^(https?:\/)?\/./i.test(rpcUrl)) {
    throw new RefundError("invalid-option", `rpcUrl ${quoted(rpcUrl)} is not the http(s) URL of a Neo node.`);
  }
  const paymentTokens = new Map(
    contracts.map(({ contract, paymentToken }) => [
      toHash(contract, "invalid-option"),
      toHash(paymentToken, "invalid-option"),
    ]),
  );
  const chains = new Map<number, Chain>();
  const chainOf = ({ chainId: id }: { chainId: number }): Chain => {
    if (!chains.has(id))
      chains.set(id, { id, rpcUrl, explorerUrl, paymentTokens, contracts: new Map(), units: new Map(), highest: 0 });
    return chains.get(id)!;
  };
  const accountKey = (account: string): Hash => toHash(account, "invalid-account");

  return {
    key(item) {
      const { contract, id = "*" } = parseItem(item);
      return `neo:${item.chainId}:${contract}:${id}`;
    },
    accountKey,
    async read(items, { account }) {
      const { head, readings } = await readItems(chainOf(items[0]!), items, account && accountKey(account));
      const facts = readings.map((reading) => (reading instanceof RefundError ? reading : reading.facts));
      return { ...head, minedAt: head.now, checkable: true, facts };
    },
    prepare: async (lines, { account, height }) =>
      (await loadReturns()).prepare(chainOf(lines[0]!.item), lines, { account: accountKey(account), height }),
    async dryRun(offers, { account, height }) {
      const { dryRunOffers } = await loadReturns();
      if (!offers.length) return [];
      return dryRunOffers(chainOf(offers[0]!.item), offers, { account: account && accountKey(account), height });
    },
    intend: async ({ payload }) =>
      JSON.stringify(await (await loadReturns()).intend(chainOf(payload as Invocation), payload as Invocation)),
    async send(call, wallet) {
      const ticket: Ticket = JSON.parse(call.ticket);
      return (await loadReturns()).send(chainOf(ticket), ticket, wallet);
    },
    async check(stored, { taken = [] }) {
      const ticket: Ticket = JSON.parse(stored);
      return (await loadReturns()).check(chainOf(ticket), ticket, taken);
    },
    watchAccount,
    ...lazyHistory(async () => (await import("./history/methods.js")).historyMethods(chainOf)),
  };
}
