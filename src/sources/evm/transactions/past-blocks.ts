import {
  type Address,
  type Hash,
  type Hex,
  type RpcTransaction,
  type RpcTransactionReceipt,
  toHex,
  withRetry,
} from "viem";
import { ifOffered } from "../rpc/call.js";
import { parseRpcError, type EvmClient, isDeclined, request } from "../rpc/request.js";

/** The last blocks may be replaced, or missing from a lagging node, so no search leaves them behind for good. */
export const UNSETTLED_BLOCKS = 64;

const PRUNED = /missing trie|prun|archiv|historic|too old|discarded|state.*(not |un)available|no state/i;
const AT_ONCE_AGAIN = { delay: 0, retryCount: 3 };

/** Behind a balancer, the next node may have the block that this one lacks. */
export function insisting(client: EvmClient): EvmClient {
  const shouldRetry = ({ error }: { error: Error }): boolean => !isPruned(error) && isDeclined(error, /block|header/i);
  return {
    chain: client.chain,
    request: ({ method, params }: { method: string; params: unknown[] }) =>
      withRetry(() => request(client, method, ...params), { ...AT_ONCE_AGAIN, shouldRetry }),
  };
}

/** The chain as that block left it, so that no two answers come from nodes at different heights. */
export function frozenAt(client: EvmClient, block: number): EvmClient {
  const pin = (param: unknown): unknown => (param === "latest" || param === "pending" ? toHex(block) : param);
  return {
    chain: client.chain,
    request: ({ method, params }: { method: string; params: unknown[] }) => request(client, method, ...params.map(pin)),
  };
}

/** For what another answer has shown to exist: `null` is then a node that lags. */
export async function requestKnown<Result>(client: EvmClient, method: string, ...params: unknown[]): Promise<Result> {
  for (let retries = 0; retries <= AT_ONCE_AGAIN.retryCount; retries++) {
    const answer = await request<Result | null>(client, method, ...params);
    if (answer) return answer;
  }
  throw new Error(`The node has no answer yet to ${method} for ${params[0]}.`);
}

export function isPruned(error: unknown): boolean {
  return PRUNED.test(parseRpcError(error).text);
}

export function readTransaction(client: EvmClient, hash: Hash): Promise<RpcTransaction | null> {
  return request(client, "eth_getTransactionByHash", hash);
}

export function readReceipt(client: EvmClient, hash: Hash): Promise<RpcTransactionReceipt> {
  return requestKnown(client, "eth_getTransactionReceipt", hash);
}

export async function readTransactions(client: EvmClient, block: number): Promise<RpcTransaction[]> {
  type Block = { transactions: RpcTransaction[] };
  return (await requestKnown<Block>(client, "eth_getBlockByNumber", toHex(block), true)).transactions;
}

export async function readNonce(
  client: EvmClient,
  account: Address,
  at: number | "latest" | "pending",
): Promise<number> {
  return readCount(client, "eth_getTransactionCount", account, typeof at === "number" ? toHex(at) : at);
}

export function readHead(client: EvmClient): Promise<number> {
  return readCount(client, "eth_blockNumber");
}

async function readCount(client: EvmClient, method: string, ...params: unknown[]): Promise<number> {
  return Number(BigInt(await request<Hex>(client, method, ...params)));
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
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    const answer = await ifOffered(ifKept(holds(middle)));
    if (answer) high = middle;
    else [low, isExact] = [middle, answer === false];
  }
  return { block: high, isExact };
}

/** `undefined` where the node has pruned the state that was asked about. */
export function ifKept<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  return answer.catch((error: unknown) => (isPruned(error) ? undefined : Promise.reject(error)));
}
