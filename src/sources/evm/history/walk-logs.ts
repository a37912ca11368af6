import type { Address, RpcLog } from "viem";
import { findLogs, type FoundLogs, type LogFilter, type LogSearch } from "../rpc/logs.js";
import { readNonce } from "../transactions/blocks.js";
import { UNSETTLED_BLOCKS } from "../transactions/search.js";
import { type Collection, type Search, spend } from "./search.js";

/** The blocks whose logs have been read: none at first, and then one unbroken range. */
export interface LogCursor {
  oldest?: number;
  newest?: number;
  /** None of the contracts has logs before `oldest`. */
  isAtStart?: boolean;
  /** Those that are known to have none. */
  newer?: Set<Address>;
}

type Blocks = Required<Pick<LogSearch, "filters" | "fromBlock" | "toBlock">>;

interface Step extends FoundLogs {
  /** How many blocks the node gives at a time, once it has refused more. */
  span?: number;
}

/** Ranges between two looks at whether the contracts are any older. */
const AT_ONCE = 8;

/**
 * The logs that the cursor has yet to see, newest first, for as long as the budget lasts.
 * The cursor has moved past each batch that is yielded, so the caller must keep what it needs of it at once.
 */
export async function* walkLogs(
  search: Search,
  collections: readonly Collection[],
  filters: readonly LogFilter[],
  cursor: LogCursor,
): AsyncGenerator<RpcLog[]> {
  const { chain, head, budget } = search;
  const floor = Math.min(...collections.map(({ fromBlock }) => Number(fromBlock ?? 0)));

  if (cursor.newest !== undefined) {
    // The last blocks may have been replaced since, or been missing from a node that lagged.
    const fromBlock = Math.max(floor, Math.min(cursor.newest, head) - UNSETTLED_BLOCKS);
    // Half at most while older blocks are unread, or a small budget would never reach them.
    const allowed = cursor.isAtStart ? budget.requests : Math.ceil(budget.requests / 2);
    const share = { requests: allowed };
    const { logs, oldest } = await findLogs(chain.client, { filters, fromBlock, toBlock: head, budget: share });
    budget.requests -= allowed - share.requests;
    const leavesGap = oldest > Math.max(cursor.newest + 1, fromBlock);
    if (oldest <= head)
      Object.assign(cursor, { newest: head }, leavesGap && { oldest, isAtStart: false, newer: undefined });
    yield logs;
  }

  let span: number | undefined;
  while (!cursor.isAtStart) {
    spend(search, 0);
    const blocks = { filters, fromBlock: Math.max(floor, 1), toBlock: (cursor.oldest ?? head + 1) - 1 };
    const step: Step = await (span ? readAtOnce(search, blocks, span) : readInTurn(search, blocks));
    const { logs, complete, oldest } = step;
    if (oldest > blocks.toBlock && !complete) return;
    span ??= step.span;
    Object.assign(cursor, { oldest, newest: cursor.newest ?? head, isAtStart: complete });
    yield logs;
    cursor.isAtStart ||= await areAllNewer(search, collections, oldest - 1, cursor);
  }
}

/** A few ranges that widen, up to the first that has logs. */
async function readInTurn(search: Search, blocks: Blocks): Promise<Step> {
  const allowed = search.budget.requests;
  const budget = { requests: allowed };
  let ranges = 0;
  const isEnough = (logs: readonly RpcLog[]): boolean => ++ranges === AT_ONCE || logs.length > 0;
  const found = await findLogs(search.chain.client, { ...blocks, budget, isEnough });
  const requests = allowed - budget.requests;
  search.budget.requests -= requests;
  const wasRefused = ranges > 0 && requests > ranges * blocks.filters.length;
  return { ...found, span: wasRefused ? Math.floor((blocks.toBlock + 1 - found.oldest) / ranges) : undefined };
}

async function readAtOnce({ chain, budget }: Search, blocks: Blocks, span: number): Promise<Step> {
  const { filters, fromBlock, toBlock } = blocks;
  const length = Math.min(AT_ONCE, budget.requests / filters.length, Math.ceil((toBlock + 1 - fromBlock) / span));
  const ranges = await Promise.all(
    Array.from({ length }, (_, place) => toBlock - place * span).map((end) =>
      findLogs(chain.client, { filters, fromBlock: Math.max(fromBlock, end + 1 - span), toBlock: end, budget }),
    ),
  );
  // What lies beyond a gap is read again.
  const unbroken = ranges.slice(0, ranges.findIndex(({ complete }) => !complete) + 1 || undefined);
  const oldest = unbroken.at(-1)?.oldest ?? toBlock + 1;
  return { logs: unbroken.flatMap(({ logs }) => logs), complete: oldest <= fromBlock, oldest };
}

export function hasSeenAll({ isAtStart, newest }: LogCursor, { head }: Search): boolean {
  return !!isAtStart && newest === head;
}

/** Whether the node can show that every contract was deployed after this block. The cursor keeps those that were. */
export async function areAllNewer(
  search: Search,
  collections: readonly Collection[],
  block: number,
  cursor: Pick<LogCursor, "newer">,
): Promise<boolean> {
  const newer = (cursor.newer ??= new Set());
  // A deployed contract's nonce is at least 1. Code that was there from the start may have none, which proves nothing.
  const hasNonce = (contract: Address, at: number): Promise<boolean | undefined> => {
    spend(search);
    return readNonce(search.chain.client, contract, at).then(Boolean, () => undefined);
  };
  const isNewer = async ({ address }: Collection): Promise<boolean> =>
    (await hasNonce(address, block)) === false && !!(await hasNonce(address, search.head)) && !!newer.add(address);

  const open = collections.filter(({ address, fromBlock }) => !newer.has(address) && Number(fromBlock ?? 0) <= block);
  // One at first: most often it is older, and that settles it.
  for (let count = 1; open.length; count = AT_ONCE) {
    if ((await Promise.all(open.splice(0, count).map(isNewer))).includes(false)) return false;
    if (open.length && search.budget.requests <= 0) return false;
  }
  return true;
}
