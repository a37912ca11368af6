import type { Address, RpcLog } from "viem";
import type { RefundCollection } from "../../../state/history.js";
import { findLogs, type LogFilter } from "../rpc/logs.js";
import { contractOf } from "../rpc/values.js";
import { readNonce } from "../transactions/blocks.js";
import { UNSETTLED_BLOCKS } from "../transactions/search.js";
import { type Search, spend } from "./search.js";

/** The blocks whose logs have been read: none at first, and then one unbroken range. */
export interface LogCursor {
  oldest?: number;
  newest?: number;
  /** None of the contracts has logs before `oldest`. */
  isAtStart?: boolean;
}

/** Between two looks at whether the contracts are any older. */
const RANGES_PER_STEP = 16;

/**
 * The logs that the cursor has yet to see, newest first, for as long as the budget lasts.
 * The cursor has moved past each batch that is yielded, so the caller must keep what it needs of it at once.
 */
export async function* walkLogs(
  search: Search,
  collections: readonly RefundCollection[],
  filters: readonly LogFilter[],
  cursor: LogCursor,
): AsyncGenerator<RpcLog[]> {
  const { chain, head, budget } = search;
  const floor = Math.min(...collections.map(({ fromBlock }) => Number(fromBlock ?? 0)));

  if (cursor.newest !== undefined) {
    // The last blocks may have been replaced since, or been missing from a node that lagged.
    const fromBlock = Math.max(floor, Math.min(cursor.newest, head) - UNSETTLED_BLOCKS);
    const { logs, complete, oldest } = await findLogs(chain.client, { filters, fromBlock, toBlock: head, budget });
    if (oldest <= head) Object.assign(cursor, { newest: head }, !complete && { oldest, isAtStart: false });
    yield logs;
  }

  while (!cursor.isAtStart) {
    spend(search, 0);
    const toBlock = (cursor.oldest ?? head + 1) - 1;
    let ranges = 0;
    const isEnough = (logs: readonly RpcLog[]): boolean => logs.length > 0 || ++ranges === RANGES_PER_STEP;
    const { logs, complete, oldest } = await findLogs(chain.client, {
      filters,
      fromBlock: floor,
      toBlock,
      budget,
      isEnough,
    });
    if (oldest > toBlock && !complete) return;
    Object.assign(cursor, { oldest, newest: cursor.newest ?? head, isAtStart: complete });
    yield logs;
    cursor.isAtStart ||= await areAllNewer(search, collections, oldest - 1);
  }
}

export function hasSeenAll({ isAtStart, newest }: LogCursor, { head }: Search): boolean {
  return !!isAtStart && newest === head;
}

/** Whether the node can show that every contract was deployed after this block. */
export async function areAllNewer(
  search: Search,
  collections: readonly RefundCollection[],
  block: number,
): Promise<boolean> {
  // A deployed contract's nonce is at least 1. Code that was there from the start may have none, which proves nothing.
  const hasNonce = (contract: Address, at: number): Promise<boolean | undefined> => {
    spend(search);
    return readNonce(search.chain.client, contract, at).then(Boolean, () => undefined);
  };
  for (const collection of collections) {
    if (Number(collection.fromBlock ?? 0) > block) continue;
    const contract = contractOf(collection);
    if ((await hasNonce(contract, block)) !== false || !(await hasNonce(contract, search.head))) return false;
  }
  return true;
}
