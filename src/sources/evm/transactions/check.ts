import type { Hash } from "viem";
import type { RefundProgress } from "../../../state/source.js";
import type { Chain, ChainFinder } from "../chain.js";
import { nativeCurrency } from "../read/currency.js";
import type { EvmClient } from "../rpc/request.js";
import { ifKept, readBlockStatus, readReceipt, retryingMissingBlocks, wasChainReset } from "./blocks.js";
import { findTransaction, type SearchContext } from "./find-transaction.js";
import { type OutcomeInput, resolveOutcome } from "./outcome.js";
import { planAfter, readTicket, type Ticket, writeTicket } from "./ticket.js";

/** What one check learnt that is not worth storing. */
interface Findings {
  isFinal?: boolean;
  cause?: unknown;
}

// How long a node may fail to show a block's state before the return ends on what the receipt alone says.
const WAIT_FOR_STATE = { tries: 8, milliseconds: 15_000 };
const UNSEEN_SLOW_AFTER = 30_000;

/** Takes one bounded look at the chain, and keeps its place in the ticket. */
export async function check(chainOf: ChainFinder, text: string, context: SearchContext = {}): Promise<RefundProgress> {
  const ticket = readTicket(text);
  const before = writeTicket(ticket);
  const { client } = chainOf(ticket.chainId);
  const chain = { ...chainOf(ticket.chainId), client: retryingMissingBlocks(client) };
  try {
    const status = ticket.mined && (await readBlockStatus(client, ticket.mined, ticket));
    const isFinal = status === "final";
    if (!isFinal && status !== "mined" && (await wasChainReset(client, ticket))) {
      return { step: "rejected", reason: "dropped", height: 0, final: true, gone: true };
    }
    if (status === "replaced") ticket.mined = ticket.nonces = ticket.logs = ticket.failure = undefined;

    const found = ticket.mined ? undefined : await findTransaction(chain, ticket, context);
    const mined = (ticket.mined ??= found?.mined);
    if (mined) ticket.sentAt ??= Date.now();
    if (!mined || (mined.verdict && !mined.trouble)) return progressOf(chain, ticket, { isFinal });

    const receipt = found?.receipt ?? (await readReceipt(chain.client, mined.hash));
    const cause = await settle(client, { chain, ticket, mined, receipt });
    return progressOf(chain, ticket, { isFinal, cause });
  } catch (error) {
    // What was learnt before the fault is worth more than the fault.
    if (writeTicket(ticket) === before) throw error;
    return progressOf(chain, ticket);
  }
}

/** Gives the transaction its verdict, and returns the raw cause of a failure. */
async function settle(client: EvmClient, input: Omit<OutcomeInput, "ifShown">): Promise<unknown> {
  const { mined } = input;
  const { since, tries } = mined.trouble ?? { since: Date.now(), tries: 0 };
  const hasWaited = tries >= WAIT_FOR_STATE.tries && Math.abs(Date.now() - since) > WAIT_FOR_STATE.milliseconds;
  const isOver = !mined.verdict && hasWaited;
  if (!mined.verdict) mined.trouble = { since, tries: tries + 1 };

  const ifShown: OutcomeInput["ifShown"] = isOver ? (answer) => answer.catch(() => undefined) : ifKept;
  const { cause, ...verdict } = await resolveOutcome({ ...input, ifShown });
  // Balances are read by block number, and a block that took this one's place would show no payment.
  if (verdict.reason === "not-paid" && (await readBlockStatus(client, mined)) === "replaced") return undefined;
  mined.verdict = verdict;
  // A payment that was given up on may yet be shown.
  if (!isOver || verdict.paid || verdict.reason) mined.trouble = undefined;
  return cause;
}

/** What the ticket amounts to. */
function progressOf(chain: Chain, ticket: Ticket, { isFinal = false, cause }: Findings = {}): RefundProgress {
  const { mined, failure, sentAt, isShown, hash } = ticket;
  const { at, fee } = mined?.verdict ?? {};
  const common = {
    at,
    fee: fee ? { ...nativeCurrency(chain), value: BigInt(fee) } : undefined,
    ticket: writeTicket(ticket),
    // What replaced this return may be another one.
    transaction: mined && mined.outcome !== "replaced" ? mined.hash : (hash ?? ticket.callsId),
    // Only for a transaction that a node has shown: any other link would be dead.
    explorerUrl: explorerUrlOf(chain, mined?.hash ?? (isShown && !failure ? hash : undefined)),
  };
  const verdict = mined ? mined.verdict : failure && { reason: failure, height: 0 };
  if (!verdict) {
    if (mined) return { ...common, step: mined.outcome === "ran" ? "confirmed" : "submitted" };
    if (sentAt === undefined) return { ...common, step: "signing" };
    return { ...common, step: "submitted", slow: !isShown && Math.abs(Date.now() - sentAt) > UNSEEN_SLOW_AFTER };
  }

  const { height, reason } = verdict;
  if (reason) return { ...common, step: "rejected", height, final: isFinal, reason, cause };
  const { steps, done } = planAfter(ticket);
  const isReturned = done.includes("return") || done.includes("claim");
  const { paid: sum, skipped } = mined?.verdict ?? {};
  const paid = sum && { ...sum, value: BigInt(sum.value) };
  if (isReturned && !steps.length) return { ...common, step: "completed", height, final: isFinal, paid, skipped };
  return { ...common, step: "paused", height, done, next: steps.map(({ action }) => action), paid, skipped };
}

export function explorerUrlOf({ client }: Pick<Chain, "client">, hash: Hash | undefined): string | undefined {
  const explorer = client.chain?.blockExplorers?.default.url;
  return hash && explorer && `${explorer.replace(/\/$/, "")}/tx/${hash}`;
}
