import { type Hash, type Hex, toHex, type WalletClient } from "viem";
import type { RefundProgress } from "../../../state/source.js";
import type { Chain, ChainFinder } from "../chain.js";
import { type EvmClient, request } from "../rpc/request.js";
import { ifKept, insisting, readReceipt } from "./past-blocks.js";
import { type Find, identify } from "./identify.js";
import { candidateTransactions } from "./candidates.js";
import { type Findings, progressOf } from "./progress.js";
import { type Mined, readTicket, type Ticket, writeTicket } from "./ticket.js";
import { type OutcomeInput, resolveOutcome } from "./resolve-outcome.js";

interface CheckContext {
  wallet?: WalletClient;
  taken?: readonly string[];
}

type Header = { number: Hex; hash: Hash } | null;

// How long a node may fail to show a block's state before the return ends on what the receipt alone says.
const PATIENCE = { tries: 8, milliseconds: 15_000 };

/** Takes one bounded look at the chain, and keeps its place in the ticket. */
export async function check(chainOf: ChainFinder, text: string, context: CheckContext = {}): Promise<RefundProgress> {
  const ticket = readTicket(text);
  const given = chainOf(ticket.chainId);
  const chain = { ...given, client: insisting(given.client) };
  try {
    return progressOf(chain, ticket, await investigate(chain, ticket, context));
  } catch (error) {
    // What was learnt before the fault is worth more than the fault.
    if (writeTicket(ticket) === text) throw error;
    return progressOf(chain, ticket);
  }
}

async function investigate(chain: Chain, ticket: Ticket, context: CheckContext): Promise<Findings> {
  const { client } = chain;
  const standing = ticket.mined && (await standingOf(client, ticket.mined));
  if (standing === "replaced") ticket.mined = ticket.nonces = ticket.logs = ticket.failure = undefined;

  const found = ticket.mined ? undefined : await find(chain, ticket, context);
  const mined = (ticket.mined ??= found?.mined);
  if (!mined) return {};
  ticket.sentAt ??= Date.now();
  const isFinal = standing === "final";
  if (mined.verdict && !mined.trouble) return { isFinal };

  const receipt = found?.receipt ?? (await readReceipt(client, mined.hash));
  return { isFinal, cause: await settle({ chain, ticket, mined, receipt }) };
}

async function find(chain: Chain, ticket: Ticket, { wallet, taken = [] }: CheckContext): Promise<Find | undefined> {
  for await (const lead of candidateTransactions(chain, ticket, wallet)) {
    const found = await identify(chain.client, ticket, lead, taken);
    if (found) return found;
  }
  return undefined;
}

/** Only another block at the same height proves a reorg: a node that has none there is merely behind. */
async function standingOf(client: EvmClient, { block, blockHash }: Mined): Promise<"final" | "mined" | "replaced"> {
  const read = (at: string): Promise<Header> => request(client, "eth_getBlockByNumber", at, false);
  // First, so that the block is read after it became final. Not every chain has the tag.
  const finalized = await read("finalized").catch(() => null);
  const header = await read(toHex(block));
  if (header && header.hash !== blockHash) return "replaced";
  return header && finalized && Number(finalized.number) >= block ? "final" : "mined";
}

/** Gives the transaction its verdict, and returns the raw cause of a failure. */
async function settle(input: Omit<OutcomeInput, "ifShown">): Promise<unknown> {
  const { chain, mined } = input;
  const { since, tries } = mined.trouble ?? { since: Date.now(), tries: 0 };
  const isOver = !mined.verdict && tries >= PATIENCE.tries && Math.abs(Date.now() - since) > PATIENCE.milliseconds;
  if (!mined.verdict) mined.trouble = { since, tries: tries + 1 };

  const ifShown: OutcomeInput["ifShown"] = isOver ? (answer) => answer.catch(() => undefined) : ifKept;
  const { cause, ...verdict } = await resolveOutcome({ ...input, ifShown });
  // Balances are read by block number, and a block that took this one's place would show no payment.
  if (verdict.reason === "not-paid" && (await standingOf(chain.client, mined)) === "replaced") return undefined;
  mined.verdict = verdict;
  // A payment that was given up on may yet be shown.
  if (!isOver || verdict.paid || verdict.reason) mined.trouble = undefined;
  return cause;
}
