import type { RefundSearchOptions } from "../../../state/history.js";
import type { Chain } from "../chain.js";
import { readHead, retryingMissingBlocks } from "../transactions/blocks.js";

/** One search. It reads a single block, so that a balance and the tokens that make it up agree. */
export interface Search {
  chain: Chain;
  /** As the RPC counts blocks. */
  head: number;
  /** Once it is spent no new step starts. */
  budget: { requests: number };
  signal?: AbortSignal;
}

export const DEFAULT_BUDGET = 200;

const retryingClients = new WeakMap<Chain["client"], Chain["client"]>();

export async function startSearch(
  chain: Chain,
  { budget = DEFAULT_BUDGET, signal }: RefundSearchOptions = {},
): Promise<Search> {
  signal?.throwIfAborted();
  // One for each client, because what a node allows is remembered by client.
  const client = retryingClients.get(chain.client) ?? retryingMissingBlocks(chain.client);
  retryingClients.set(chain.client, client);
  return { chain: { ...chain, client }, head: await readHead(client), budget: { requests: budget - 1 }, signal };
}

export function spend({ budget, signal }: Search, requests = 1): void {
  signal?.throwIfAborted();
  budget.requests -= requests;
}
