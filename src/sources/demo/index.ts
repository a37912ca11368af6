import { RefundError } from "../../state/error.js";
import { DemoChain, type Payload } from "./chain.js";
import { dryRunOffer, prepare } from "./dry-run.js";
import { demoHistory } from "./history.js";
import { accountKey, factsOf, key } from "./rules.js";
import { demoEther, readyMadeShapes, readyMadeStock } from "./stock.js";
import type { DemoOptions, DemoSource, DemoWallet } from "./types.js";

/**
 * A chain in memory, with a clock that can be set, for stories and unit tests.
 *
 * @example
 * const demo = demoSource();
 * const refunds = createRefundStore({ source: demo, wallet: demo.wallet("alice"), storage: null });
 */
export function demoSource(options: DemoOptions = {}): DemoSource {
  const chain = new DemoChain(options);
  const { tokens, transactions, now } = chain;
  const items = readyMadeStock(now());
  const shapes = readyMadeShapes(now());
  for (const item of [...Object.values({ ...items, ...shapes }), ...(options.items ?? [])]) tokens.set(key(item), item);
  const listeners = new Set<() => void>();
  // Keeps apart the stored returns of two demo chains, as after a reload.
  const chainName = Math.random().toString(36).slice(2);
  let tickets = 0;

  function changed(): void {
    chain.height++;
    for (const listener of listeners) listener();
  }

  function setTime(time: number): void {
    chain.offset = time - Date.now();
    changed();
  }

  return {
    key,
    accountKey,
    async read(asked, { account }) {
      chain.mine();
      const time = now();
      const facts = asked.map((item) => factsOf(tokens.get(key(item)), account, time));
      return { height: chain.height, now: time, live: true, checkable: true, facts };
    },
    async prepare(lines, context) {
      chain.mine();
      return prepare(chain, lines, context);
    },
    async dryRun(offers) {
      chain.mine();
      return offers.map((offer) => dryRunOffer(chain, offer));
    },
    intend: async () => `${chainName}-${++tickets}`,
    async send({ ticket, payload }, wallet) {
      const transaction = { ...(payload as Payload), sentAt: now(), wasStuck: chain.outcome === "stuck" };
      if (!wallet.account || accountKey(wallet.account) !== transaction.account) return { unsent: "wrong-account" };
      if (chain.outcome === "declined") return "declined";
      transactions.set(ticket, transaction);
      return { ticket, explorerUrl: chain.explorerUrlOf(ticket) };
    },
    async check(ticket) {
      chain.mine();
      // The chain that it was sent to went with the page that made it.
      if (!ticket.startsWith(chainName))
        return { step: "rejected", reason: "dropped", height: 0, final: true, gone: true };
      const transaction = transactions.get(ticket);
      if (!transaction) return { step: "signing" };
      const { ending, sentAt } = transaction;
      const explorerUrl = chain.explorerUrlOf(ticket);
      if (!ending) return { step: "submitted", slow: chain.outcome === "stuck", explorerUrl };
      const isConfirming = ending.step === "completed" && now() < sentAt + 2 * chain.blockTime;
      return isConfirming ? { step: "confirmed", explorerUrl } : { ...ending, explorerUrl };
    },
    watchAccount(wallet, onChange) {
      onChange(wallet.account);
      return wallet.onChange(() => onChange(wallet.account));
    },
    subscribe(onChange) {
      listeners.add(onChange);
      return () => void listeners.delete(onChange);
    },
    ...demoHistory(chain),

    items,
    shapes,
    wallet: demoWallet,
    now,
    setTime,
    advance: (milliseconds) => setTime(now() + milliseconds),
    set(item) {
      tokens.set(key(item), item);
      changed();
    },
    transfer(item, to) {
      chain.mine();
      const token = tokens.get(key(item));
      if (!token)
        throw new RefundError("invalid-item", `The demo chain has no ${key(item)}. Add it with \`set\` first.`);
      const blocked = token.resale === "ends" ? "not-eligible" : token.blocked;
      tokens.set(key(item), { ...token, holder: accountKey(to), approved: false, blocked });
      changed();
    },
    configure({ blockTime = chain.blockTime, outcome = chain.outcome }) {
      Object.assign(chain, { blockTime, outcome });
      changed();
    },
    refunded: (account, currency = demoEther(0).currency) =>
      chain.refunds.get(`${accountKey(account)} ${currency}`) ?? 0n,
    isApproved: (item) => !!tokens.get(key(item))?.approved,
  };
}

function demoWallet(account: string | null = "alice"): DemoWallet {
  const listeners = new Set<() => void>();
  return {
    get account() {
      return account;
    },
    switchAccount(next) {
      account = next;
      for (const listener of listeners) listener();
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}
