import { quoted, RefundError } from "../../state/error.js";
import { payoutWarnings } from "../../state/payout.js";
import type { RefundProgress } from "../../state/source.js";
import { parseTokenId } from "../../state/token-id.js";
import type { RefundItem, RefundPlan } from "../../state/types.js";
import { afterReturn, type DemoToken, factsOf, moneyOf, refusalOf } from "./rules.js";
import { demoEther, readyMadeStock } from "./stock.js";
import type { DemoOptions, DemoSource, DemoWallet } from "./types.js";

interface Payload {
  key: string;
  account: string;
  quantity?: bigint;
}

interface Transaction extends Payload {
  sentAt: number;
  /** It missed its block, and is mined whenever it comes free. */
  wasStuck?: boolean;
  ending?: RefundProgress;
}

/** A chain in memory, with a clock that can be set, for stories and unit tests. */
export function demoSource(options: DemoOptions = {}): DemoSource {
  let { blockTime = 0, outcome = "completed" } = options;
  let offset = (options.now ?? Date.now()) - Date.now();
  let height = 1;
  let tickets = 0;
  const now = (): number => Date.now() + offset;
  const items = readyMadeStock(now());
  const stock = [...Object.values(items), ...(options.items ?? [])];
  const tokens = new Map<string, DemoToken>(stock.map((item) => [key(item), item]));
  const transactions = new Map<string, Transaction>();
  const refunds = new Map<string, bigint>();
  const listeners = new Set<() => void>();
  // Keeps apart the stored returns of two demo chains, as after a reload.
  const chainName = Math.random().toString(36).slice(2);

  function changed(): void {
    height++;
    for (const listener of listeners) listener();
  }

  /** Mines what is due. There is no timer: the chain catches up whenever it is asked something. */
  function mine(): void {
    for (const [ticket, transaction] of transactions) {
      const dueAt = transaction.sentAt + blockTime;
      transaction.wasStuck ||= outcome === "stuck";
      if (transaction.ending || outcome === "stuck" || now() < dueAt) continue;
      const { key, account, quantity } = transaction;
      const token = tokens.get(key)!;
      const forced = outcome === "completed" || outcome === "declined" ? undefined : outcome;
      const reason = refusalOf(token, quantity, account, transaction.wasStuck ? now() : dueAt) ?? forced;
      const mined = { height: ++height, final: true, transaction: ticket };
      const { payout: paid } = moneyOf(token, quantity);
      transaction.ending = reason ? { ...mined, step: "rejected", reason } : { ...mined, step: "completed", paid };
      if (reason) continue;
      tokens.set(key, afterReturn(token, quantity));
      refunds.set(`${account} ${paid.currency}`, refunded(account, paid.currency) + paid.value);
    }
  }

  function refunded(account: string, currency = demoEther(0).currency): bigint {
    return refunds.get(`${accountKey(account)} ${currency}`) ?? 0n;
  }

  function setTime(time: number): void {
    offset = time - Date.now();
    changed();
  }

  return {
    key,
    accountKey,
    async read(asked, { account }) {
      mine();
      const time = now();
      return {
        height,
        now: time,
        live: true,
        facts: asked.map((item) => factsOf(tokens.get(key(item)), account, time)),
      };
    },
    async prepare(lines, { account }) {
      mine();
      const plan: RefundPlan = { calls: [], refused: [], warnings: [] };
      for (const line of lines) {
        const token = tokens.get(key(line.item));
        const reason = refusalOf(token, line.quantity, account, now());
        if (reason) {
          plan.refused.push({ line, reason });
          continue;
        }
        const quantity = token?.quantity && (line.quantity ?? token.quantity.value);
        const payload: Payload = { key: key(line.item), account, quantity };
        plan.calls.push({
          lines: [{ ...line, quantity }],
          ...moneyOf(token!, quantity),
          fee: demoEther(0.25),
          payload,
        });
      }
      return { ...plan, warnings: [...new Set(plan.calls.flatMap(payoutWarnings))] };
    },
    intend: async () => `${chainName}-${++tickets}`,
    async send({ ticket, payload }, wallet) {
      const transaction = { ...(payload as Payload), sentAt: now(), wasStuck: outcome === "stuck" };
      if (!wallet.account || accountKey(wallet.account) !== transaction.account) return { unsent: "wrong-account" };
      if (outcome === "declined") return "declined";
      transactions.set(ticket, transaction);
      return { ticket };
    },
    async check(ticket) {
      mine();
      const transaction = transactions.get(ticket);
      // The chain that it was sent to went with the page that made it.
      if (!ticket.startsWith(chainName)) return { step: "rejected", reason: "dropped", height: 0, final: true };
      if (!transaction) return { step: "signing" };
      if (!transaction.ending) return { step: "submitted", slow: outcome === "stuck" };
      const isConfirming = transaction.ending.step === "completed" && now() < transaction.sentAt + 2 * blockTime;
      return isConfirming ? { step: "confirmed" } : transaction.ending;
    },
    watchAccount(wallet, onChange) {
      onChange(wallet.account);
      return wallet.onChange(() => onChange(wallet.account));
    },
    async inspect(item) {
      const token = tokens.get(key(item));
      if (!token?.holder) return { resale: "unknown" };
      const refusal = refusalOf(token, undefined, accountKey(token.holder), now());
      const pays = refusal === "seller-cannot-pay" ? false : refusal ? undefined : true;
      return { resale: token.resale ?? "transfers", pays };
    },
    subscribe(onChange) {
      listeners.add(onChange);
      return () => void listeners.delete(onChange);
    },

    items,
    wallet: demoWallet,
    now,
    setTime,
    advance: (milliseconds) => setTime(now() + milliseconds),
    set(item) {
      tokens.set(key(item), item);
      changed();
    },
    configure(changes) {
      ({ blockTime = blockTime, outcome = outcome } = changes);
      changed();
    },
    refunded,
  };
}

function key({ chainId, contract, tokenId }: RefundItem): string {
  if (!Number.isInteger(chainId) || typeof contract !== "string" || !contract.trim()) {
    const given = `chainId ${quoted(chainId)} and contract ${quoted(contract)}`;
    throw new RefundError("invalid-item", `An item needs a whole chainId and a contract's name, not ${given}.`);
  }
  return `demo:${chainId}:${contract.trim().toLowerCase()}:${tokenId === undefined ? "" : parseTokenId(tokenId)}`;
}

function accountKey(account: string): string {
  if (account.trim()) return account.trim().toLowerCase();
  throw new RefundError("invalid-account", 'A demo account is any name, such as "alice", but not a blank one.');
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
