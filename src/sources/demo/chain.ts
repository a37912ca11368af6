import type { RefundProgress } from "../../state/source.js";
import type { RefundAction, RefundAmount, RefundReason } from "../../state/types.js";
import { claimRefusalOf, type DemoToken, moneyOf, refusalOf, tokenAfterReturn } from "./rules.js";
import { demoEther } from "./stock.js";
import type { DemoOptions, DemoOutcome } from "./types.js";

export const FEE = demoEther(0.25);

/** What a dry run hands on to `send`. The first of `actions` is the transaction to make. */
export interface Payload {
  key: string;
  account: string;
  quantity?: bigint;
  actions: RefundAction[];
  done: RefundAction[];
  /** What an earlier step has paid. */
  paid?: RefundAmount;
}

export interface Transaction extends Payload {
  sentAt: number;
  /** It missed its block, and is mined whenever it comes free. */
  wasStuck?: boolean;
  /** For a return: the ticket of the claim that paid it. */
  claimedBy?: string;
  ending?: Extract<RefundProgress, { height: unknown }>;
}

/** The demo's tokens, transactions and clock. There is no timer: it catches up whenever it is asked something. */
export class DemoChain {
  readonly tokens = new Map<string, DemoToken>();
  /** By ticket. */
  readonly transactions = new Map<string, Transaction>();
  /** By account and currency. */
  readonly refunds = new Map<string, bigint>();
  height = 1;
  blockTime: number;
  outcome: DemoOutcome;
  /** From the device's clock. */
  offset: number;
  readonly #explorer: string | undefined;

  constructor({ now, blockTime = 0, outcome = "completed", explorer }: DemoOptions) {
    this.offset = now === undefined ? 0 : now - Date.now();
    this.blockTime = blockTime;
    this.outcome = outcome;
    this.#explorer = explorer?.replace(/\/$/, "");
  }

  now = (): number => Date.now() + this.offset;

  explorerUrlOf(ticket: string): string | undefined {
    return this.#explorer && `${this.#explorer}/${ticket}`;
  }

  /** Mines what is due. */
  mine(): void {
    for (const [ticket, transaction] of this.transactions) {
      const dueAt = transaction.sentAt + this.blockTime;
      transaction.wasStuck ||= this.outcome === "stuck";
      if (transaction.ending || this.outcome === "stuck" || this.now() < dueAt) continue;
      const at = transaction.wasStuck ? this.now() : dueAt;
      const reason = this.#run(ticket, transaction, at);
      const { key, actions, done, paid } = transaction;
      const fee = this.tokens.get(key)!.sponsored ? undefined : FEE;
      const mined = { height: ++this.height, transaction: ticket, at, fee };
      const next = actions.slice(1);
      if (reason) transaction.ending = { ...mined, step: "rejected", final: true, reason };
      else if (paid && !next.length) transaction.ending = { ...mined, step: "completed", final: true, paid };
      else transaction.ending = { ...mined, step: "paused", done: [...done, actions[0]!], next, paid };
    }
  }

  /** Makes one transaction, or gives the reason why it fails. */
  #run(ticket: string, transaction: Transaction, at: number): RefundReason | undefined {
    const { key, account, quantity, actions } = transaction;
    const [action] = actions;
    const token = this.tokens.get(key)!;
    const refusal =
      action === "return"
        ? refusalOf(token, quantity, account, at)
        : action === "claim"
          ? claimRefusalOf(token, account, at)
          : undefined;
    if (refusal) return refusal;
    const { outcome } = this;
    if (outcome !== "completed" && outcome !== "declined" && outcome !== "stuck") {
      if (action === "return") this.tokens.set(key, { ...token, ...changesFor(outcome, at) });
      return outcome;
    }

    if (action === "approve" || action === "revoke") {
      this.tokens.set(key, { ...token, approved: action === "approve" });
    } else if (action === "claim") {
      this.tokens.set(key, { ...token, claim: undefined });
      this.transactions.get(token.claim!.request)!.claimedBy = ticket;
      this.#pay(transaction, token.claim!.amount);
    } else {
      const { payout: amount } = moneyOf(token, quantity, at);
      const claim =
        token.claimAfter === undefined ? undefined : { account, amount, at: at + token.claimAfter, request: ticket };
      this.tokens.set(key, { ...tokenAfterReturn(token, quantity), claim });
      if (!claim) this.#pay(transaction, amount);
    }
    return undefined;
  }

  #pay(transaction: Transaction, amount: RefundAmount): void {
    const purse = `${transaction.account} ${amount.currency}`;
    this.refunds.set(purse, (this.refunds.get(purse) ?? 0n) + amount.value);
    transaction.paid = amount;
  }
}

/** What must be true of a token for a forced rejection to be. */
function changesFor(reason: RefundReason, at: number): Partial<DemoToken> {
  if (reason === "expired") return { deadline: at - 1 };
  if (reason === "already-used") return { returned: true };
  return reason === "not-eligible" ? { blocked: reason } : {};
}
