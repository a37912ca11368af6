// Reads of past blocks, from nodes that may lag or have pruned them.

import {
  type Address,
  type Hash,
  type Hex,
  type RpcTransaction,
  type RpcTransactionReceipt,
  toHex,
  withRetry,
} from "viem";
import { type Payload, type Step, wentBack } from "../dry-run/payload.js";
import { readNumber } from "../rpc/calldata.js";
import { type Block, parseRpcError, type EvmClient, isDeclined, request } from "../rpc/request.js";
import { wrapClient } from "../rpc/wrap-client.js";

const PRUNED = /missing trie|prun|archiv|historic|too old|discarded|state.*(not |un)available|no state/i;
const AT_ONCE_AGAIN = { delay: 0, retryCount: 3 };

/** Behind a balancer, the next node may have the block that this one lacks. */
export function insisting(client: EvmClient): EvmClient {
  const shouldRetry = ({ error }: { error: Error }): boolean => !isPruned(error) && isDeclined(error, /block|header/i);
  return wrapClient(client, (method, params) =>
    withRetry(() => request(client, method, ...params), { ...AT_ONCE_AGAIN, shouldRetry }),
  );
}

/** The chain as that block left it, so that no two answers come from nodes at different heights. */
export function frozenAt(client: EvmClient, block: number): EvmClient {
  const pin = (param: unknown): unknown => (param === "latest" || param === "pending" ? toHex(block) : param);
  return wrapClient(client, async (method, params) =>
    method === "eth_blockNumber" ? toHex(block) : request(client, method, ...params.map(pin)),
  );
}

/** For what another answer has shown to exist: `null` is then a node that lags. */
export async function requestKnown<Result>(client: EvmClient, method: string, ...params: unknown[]): Promise<Result> {
  for (let retries = 0; retries <= AT_ONCE_AGAIN.retryCount; retries++) {
    const answer = await request<Result | null>(client, method, ...params);
    if (answer) return answer;
  }
  throw new Error(`The node has no answer yet to ${method} for ${params[0]}.`);
}

function isPruned(error: unknown): boolean {
  return PRUNED.test(parseRpcError(error).text);
}

export function readTransaction(client: EvmClient, hash: Hash): Promise<RpcTransaction | null> {
  return request(client, "eth_getTransactionByHash", hash);
}

export function readReceipt(client: EvmClient, hash: Hash): Promise<RpcTransactionReceipt> {
  return requestKnown(client, "eth_getTransactionReceipt", hash);
}

export async function readTransactions(client: EvmClient, block: number): Promise<RpcTransaction[]> {
  type Full = { transactions: RpcTransaction[] };
  return (await requestKnown<Full>(client, "eth_getBlockByNumber", toHex(block), true)).transactions;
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

/** Whether the step's work is there to see at this block. `undefined`: no view can tell. */
export async function hasWorked(
  client: EvmClient,
  payload: Payload,
  { action, proof }: Step,
  block: Block,
): Promise<boolean | undefined> {
  if (proof) return (await readNumber(client, proof, block)) === BigInt(proof.value);
  return action === "return" ? wentBack(client, payload, block) : undefined;
}

/** `undefined` where the node has pruned the state that was asked about. */
export function ifKept<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  return answer.catch((error: unknown) => (isPruned(error) ? undefined : Promise.reject(error)));
}
