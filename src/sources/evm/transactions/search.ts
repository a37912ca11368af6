// The two searches for a transaction whose hash leads nowhere. Each does a bounded amount of work, and keeps its place.

import { type Hash, isAddressEqual, pad, type RpcLog, type RpcTransaction, toHex } from "viem";
import { firstPassing } from "../../lists.js";
import { mapAtMost } from "../../pool.js";
import { ifOffered } from "../rpc/call.js";
import { type LogFilter, readLogRange } from "../rpc/logs.js";
import type { EvmClient } from "../rpc/request.js";
import { hasWorked, ifKept, readNonce, readTransactions, requestKnown } from "./blocks.js";
import { contractsOf, SAFE_TOPICS } from "./receipt-logs.js";
import { mainStepOf, type Ticket } from "./ticket.js";

/** The last blocks may be replaced, or missing from a lagging node, so no search leaves them behind for good. */
export const UNSETTLED_BLOCKS = 64;

const MOST_BLOCKS_READ = 32;
const AT_ONCE = 4;
const WIDEST_SPAN = 10_000;
const MOST_RANGES = 8;
const MOST_TRANSACTIONS = 16;

/**
 * The account's own mined transactions: the one with the return's nonce or, if that is unknown, the next ones unseen.
 * The ticket's cursor moves only once they have all been passed over.
 */
export async function* searchNonces(client: EvmClient, ticket: Ticket, head: number): AsyncGenerator<RpcTransaction> {
  const { account, start } = ticket;
  const cursor = ticket.nonces ?? start;
  if (head < cursor.block) return;
  const sought = ticket.nonce ?? cursor.nonce;
  const used = await readNonce(client, account, head);
  if (used <= sought) {
    const block = Math.max(start.block, head - UNSETTLED_BLOCKS);
    const wasReorged = ticket.nonces && used < cursor.nonce;
    if (wasReorged || block > cursor.block + UNSETTLED_BLOCKS) ticket.nonces = { block, nonce: used };
    return;
  }

  const sentIn = async (block: number): Promise<RpcTransaction[]> =>
    (await readTransactions(client, block)).filter(({ from }) => isAddressEqual(from, account));
  const hasSought = (sent: RpcTransaction[]): boolean => sent.some(({ nonce }) => Number(nonce) === sought);

  const { block, isExact } = await bisect(
    cursor.block,
    head,
    async (at) => (await readNonce(client, account, at)) > sought,
  );
  let sent = await sentIn(block);
  let reached = block;
  if (!isExact && !hasSought(sent)) {
    // A pruned node still has the blocks themselves.
    const length = Math.min(block - cursor.block, MOST_BLOCKS_READ);
    const blocks = Array.from({ length }, (_, index) => cursor.block + 1 + index);
    sent = (await mapAtMost(AT_ONCE, blocks, sentIn)).flat();
    reached = cursor.block + length;
  }
  yield* sent.filter(({ nonce }) => ticket.nonce === undefined || Number(nonce) === ticket.nonce);

  if (ticket.nonce === undefined) {
    // An EIP-7702 authorisation uses a nonce up with no transaction to show for it.
    const next = Math.max(reached === block ? sought + 1 : sought, ...sent.map(({ nonce }) => Number(nonce) + 1));
    ticket.nonces = { block: reached, nonce: next };
  } else if (reached < block) ticket.nonces = { block: reached, nonce: sought };
}

/**
 * Transactions in which the return's contracts name the account: how a call is found that someone else carried.
 * The ticket's cursor moves only past those that have been passed over.
 */
export async function* searchLogs(client: EvmClient, ticket: Ticket, head: number): AsyncGenerator<RpcTransaction> {
  const { start } = ticket;
  let { block, span } = ticket.logs ?? { block: start.block, span: WIDEST_SPAN };
  const filters = filtersFor(ticket);
  const seen = new Set<Hash>();
  async function* transactionsOf(logs: RpcLog[]): AsyncGenerator<RpcTransaction> {
    for (const { transactionHash: hash } of logs) {
      if (!hash || seen.has(hash)) continue;
      seen.add(hash);
      yield await requestKnown<RpcTransaction>(client, "eth_getTransactionByHash", hash);
    }
  }

  // Days of blocks take many calls to read, but the node's state can say at once where the step was made.
  const gone = head - block > span * MOST_RANGES && (await findBlockOfStep(client, ticket, block, head));
  if (gone) yield* transactionsOf((await readLogRange(client, filters, gone, gone)) ?? []);

  for (let ranges = 0; ranges < MOST_RANGES && block < head && seen.size < MOST_TRANSACTIONS; ranges++) {
    const end = Math.min(block + span, head);
    const logs = await readLogRange(client, filters, block + 1, end);
    if (logs) {
      const last = Number(logs[MOST_TRANSACTIONS]?.blockNumber ?? end);
      yield* transactionsOf(logs.filter(({ blockNumber }) => Number(blockNumber) <= last));
      block = last;
    } else if (end > block + 1) span = Math.ceil((end - block) / 5);
    else return;
    // A lagging node gives no logs, and no error, for blocks that it lacks. In steps, so that the ticket seldom changes.
    const settled = head - UNSETTLED_BLOCKS - ((head - start.block) % UNSETTLED_BLOCKS);
    ticket.logs = { block: block < head ? block : Math.max(start.block, settled), span };
  }
}

/** The block in which the step was made, if it has been, and if the node's state reaches back that far. */
async function findBlockOfStep(
  client: EvmClient,
  ticket: Ticket,
  from: number,
  head: number,
): Promise<number | undefined> {
  const hasGone = (at: number): Promise<boolean | undefined> =>
    ifOffered(ifKept(hasWorked(client, ticket, mainStepOf(ticket), toHex(at))));
  if (!(await hasGone(head))) return undefined;
  for (const low of [from, head - UNSETTLED_BLOCKS]) {
    if ((await hasGone(low)) === false) return (await bisect(low, head, hasGone)).block;
  }
  return undefined;
}

function filtersFor(ticket: Ticket): LogFilter[] {
  const address = [...contractsOf(ticket), ...(ticket.entryPoint ? [ticket.entryPoint] : [])];
  const account = pad(ticket.account);
  const mayBeSafe = (ticket.hash ?? ticket.callsId) && !ticket.isShown && !ticket.entryPoint;
  return [
    { address, topics: [null, account] },
    { address, topics: [null, null, account] },
    ...(mayBeSafe ? [{ address: ticket.account, topics: [SAFE_TOPICS] }] : []),
  ];
}

/**
 * The first block after `low` at which `holds`, given that it holds at `high`.
 * Not `isExact`: the node has forgotten the state before that block, so it may have held earlier.
 */
export async function bisect(
  low: number,
  high: number,
  holds: (block: number) => Promise<boolean | undefined>,
): Promise<{ block: number; isExact: boolean }> {
  let isExact = true;
  const block = await firstPassing(low, high, async (middle) => {
    const answer = await ifOffered(ifKept(holds(middle)));
    if (!answer) isExact = answer === false;
    return answer;
  });
  return { block, isExact };
}
