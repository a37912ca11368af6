import { type Hash, pad, type RpcLog, type RpcTransaction, toHex } from "viem";
import { ifOffered } from "../rpc/call.js";
import { wentBack } from "../dry-run/payload.js";
import { parseRpcError, type EvmClient, isDeclined, isTooMuch, request } from "../rpc/request.js";
import { contractsOf } from "./movements.js";
import { bisect, ifKept, requestKnown, UNSETTLED_BLOCKS } from "./past-blocks.js";
import { SAFE_TOPICS } from "./operations.js";
import type { Ticket } from "./ticket.js";

const WIDEST_SPAN = 10_000;
const MOST_RANGES = 8;
const MOST_TRANSACTIONS = 16;

/**
 * Transactions in which the return's contracts name the account: how a call is found that someone else carried.
 * The ticket's cursor moves only past those that have been passed over.
 */
export async function* searchLogs(client: EvmClient, ticket: Ticket, head: number): AsyncGenerator<RpcTransaction> {
  const { start } = ticket;
  let { block, span } = ticket.logs ?? { block: start.block, span: WIDEST_SPAN };
  const seen = new Set<Hash>();
  async function* transactionsOf(logs: RpcLog[]): AsyncGenerator<RpcTransaction> {
    for (const { transactionHash: hash } of logs) {
      if (!hash || seen.has(hash)) continue;
      seen.add(hash);
      yield await requestKnown<RpcTransaction>(client, "eth_getTransactionByHash", hash);
    }
  }

  // Days of blocks take many calls to read, but the node's state can say at once where the holding went.
  const gone = head - block > span * MOST_RANGES && (await findDeparture(client, ticket, block, head));
  if (gone) yield* transactionsOf((await readLogs(client, ticket, gone, gone)) ?? []);

  for (let ranges = 0; ranges < MOST_RANGES && block < head && seen.size < MOST_TRANSACTIONS; ranges++) {
    const end = Math.min(block + span, head);
    const logs = await readLogs(client, ticket, block + 1, end);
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

/** The block in which the account gave the holding up, if it has, and if the node's state reaches back that far. */
async function findDeparture(
  client: EvmClient,
  ticket: Ticket,
  from: number,
  head: number,
): Promise<number | undefined> {
  const hasGone = (at: number): Promise<boolean | undefined> => ifOffered(ifKept(wentBack(client, ticket, toHex(at))));
  if (!(await hasGone(head))) return undefined;
  for (const low of [from, head - UNSETTLED_BLOCKS]) {
    if ((await hasGone(low)) === false) return (await bisect(low, head, hasGone)).block;
  }
  return undefined;
}

/** Oldest first. `undefined`: the node declines a range this wide. */
async function readLogs(client: EvmClient, ticket: Ticket, from: number, to: number): Promise<RpcLog[] | undefined> {
  const address = contractsOf(ticket);
  const account = pad(ticket.account);
  const filters = [
    { address, topics: [null, account] },
    { address, topics: [null, null, account] },
    ...(ticket.hash && !ticket.isShown ? [{ address: ticket.account, topics: [SAFE_TOPICS] }] : []),
  ];
  const range = { fromBlock: toHex(from), toBlock: toHex(to) };
  try {
    const lists = await Promise.all(
      filters.map((filter) => request<RpcLog[]>(client, "eth_getLogs", { ...filter, ...range })),
    );
    return lists.flat().sort((a, b) => Number(a.blockNumber) - Number(b.blockNumber));
  } catch (error) {
    const { text } = parseRpcError(error);
    const isLagging = /head|unknown block|block not found/i.test(text);
    // Some nodes give a range limit the code of a rate limit.
    if (!isLagging && (isDeclined(error) || isTooMuch(error) || /range|results/i.test(text))) return undefined;
    throw error;
  }
}
