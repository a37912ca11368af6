import { type Address, type Hex, type RpcTransaction, toHex } from "viem";
import type { RefundCollection } from "../../../state/history.js";
import { lower } from "../rpc/call.js";
import { request } from "../rpc/request.js";
import { ifKept, readNonce, readTransactions } from "../transactions/blocks.js";
import { bisect } from "../transactions/search.js";
import { type Search, spend } from "./search.js";
import { areAllNewer } from "./walk-logs.js";

/** The account's transactions that have been seen: those from `nonce` up to `newestNonce`. */
export interface SentCursor {
  nonce?: number;
  /** The last block before the transaction with `nonce`. */
  block?: number;
  newestNonce?: number;
  /** None of the rest can concern the contracts. */
  isAtStart?: boolean;
}

/**
 * The account's own transactions, newest first, for returns that log nothing. Each is found by halving the blocks on
 * the account's nonce, so this takes a node that keeps old state, and cannot see what a smart account did.
 */
export async function* walkSent(
  search: Search,
  collections: readonly RefundCollection[],
  account: Address,
  cursor: SentCursor,
): AsyncGenerator<RpcTransaction[]> {
  const { chain, head, budget } = search;
  // Each answer narrows the searches that follow.
  const nonces = new Map<number, number>();
  async function nonceAt(block: number): Promise<number> {
    if (!nonces.has(block)) {
      spend(search);
      nonces.set(block, await readNonce(chain.client, account, block));
    }
    return nonces.get(block)!;
  }
  const [newestNonce, code] = await Promise.all([
    nonceAt(head),
    request<Hex>(chain.client, "eth_getCode", account, toHex(head)),
  ]);
  if (code !== "0x") return void (cursor.isAtStart = false);
  const seenBelow = cursor.isAtStart ? cursor.newestNonce! : 0;
  if (newestNonce !== cursor.newestNonce) {
    Object.assign(cursor, { newestNonce, nonce: newestNonce, block: head, isAtStart: false });
  }

  while (!cursor.isAtStart && budget.requests > 0) {
    const { nonce, block: latest } = cursor as Required<SentCursor>;
    cursor.isAtStart = nonce <= seenBelow || (await areAllNewer(search, collections, latest));
    if (cursor.isAtStart) return;
    const low = Math.max(0, ...[...nonces].flatMap(([block, used]) => (used < nonce ? block : [])));
    const { block, isExact } = await bisect(low, latest, async (at) => (await nonceAt(at)) >= nonce);
    const before = isExact ? await ifKept(nonceAt(block - 1)) : undefined;
    if (before === undefined || before >= nonce) return;
    spend(search);
    const sent = (await readTransactions(chain.client, block)).filter(({ from }) => lower(from) === account);
    Object.assign(cursor, { nonce: before, block: block - 1 });
    yield sent;
  }
}
