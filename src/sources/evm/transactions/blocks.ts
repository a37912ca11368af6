import {
  type Address,
  type Hash,
  type Hex,
  pad,
  type RpcTransaction,
  type RpcTransactionReceipt,
  toHex,
  withRetry,
} from "viem";
import type { Step } from "../dry-run/attempt.js";
import { isGivenUp } from "../dry-run/measure.js";
import type { Payload } from "../dry-run/payload.js";
import { ifOffered, readNumber } from "../rpc/call.js";
import { readLogRange } from "../rpc/logs.js";
import { type Block, type EvmClient, isDeclined, parseRpcError, request, wrapClient } from "../rpc/request.js";
import { contractsOf } from "./receipt-logs.js";
import type { Mined, Ticket } from "./ticket.js";

/** Only another block at the same height proves a reorg: where one is `missing`, the node is merely behind. */
export type BlockStatus = "final" | "mined" | "missing" | "replaced";

type Header = { number: Hex; hash: Hash } | null;

/** The checks that began while one request for the finalized block was under way. */
interface Round {
  questions: { block: number; payload?: Payload }[];
  finalized: Promise<number>;
  /** The hashes of the blocks that were asked about, by number. */
  hashes: Map<number, Promise<Hash | undefined>>;
}

// Reads of past blocks, and of whether they still stand, from nodes that may lag or have pruned them.

const PRUNED = /missing trie|prun|archiv|historic|too old|discarded|state.*(not |un)available|no state/i;
const AT_ONCE_AGAIN = { delay: 0, retryCount: 3 };

// A search of the logs takes up to two calls.
const MOST_READ_SINGLY = 2;
const LONGEST_DEVELOPMENT_CHAIN = 100_000;

const openRounds = new WeakMap<EvmClient, Round>();

/** Behind a balancer, the next node may have the block that this one lacks. */
export function retryingMissingBlocks(client: EvmClient): EvmClient {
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

/**
 * Whether the account no longer has all that it was to return; `undefined` if no view can tell.
 * A sale or a gift looks the same, so alone this does not prove a return.
 */
async function wentBack(client: EvmClient, { stakes }: Payload, block: Block): Promise<boolean | undefined> {
  if (!stakes.length) return undefined;
  const verdicts = await Promise.all(
    stakes.map(async (stake) => isGivenUp(stake, await readNumber(client, stake, block))),
  );
  return !verdicts.includes(false);
}

/** `undefined` where the node has pruned the state that was asked about. */
export function ifKept<Result>(answer: Promise<Result>): Promise<Result | undefined> {
  return answer.catch((error: unknown) => (isPruned(error) ? undefined : Promise.reject(error)));
}

/** Checks that begin together share their requests. With its `payload`, a block can be vouched for by a log in it. */
export async function readBlockStatus(
  client: EvmClient,
  { block, blockHash }: Pick<Mined, "block" | "blockHash">,
  payload?: Payload,
): Promise<BlockStatus> {
  const round = openRounds.get(client) ?? openRound(client);
  round.questions.push({ block, payload });
  // First, so that the block is read after it became final.
  const finalized = await round.finalized;
  if (!round.hashes.has(block)) round.hashes.set(block, readHash(client, block));
  const hash = await round.hashes.get(block);
  if (hash !== blockHash) return hash ? "replaced" : "missing";
  return finalized >= block ? "final" : "mined";
}

function openRound(client: EvmClient): Round {
  async function begin(): Promise<number> {
    // Not every chain has the tag.
    const header = await readHeader(client, "finalized").catch(() => null);
    openRounds.delete(client);
    for (const place of [1, 2]) await readHashesFromLogs(client, round, place);
    return Number(header?.number ?? -1);
  }
  const round: Round = { questions: [], hashes: new Map(), finalized: begin() };
  openRounds.set(client, round);
  return round;
}

/** Each log names its block, so one search for the accounts at this place among the topics answers for many. */
async function readHashesFromLogs(client: EvmClient, { questions, hashes }: Round, place: number): Promise<void> {
  const open = questions.filter(({ block, payload }) => payload && !hashes.has(block));
  const blocks = new Set(open.map(({ block }) => block));
  if (blocks.size <= MOST_READ_SINGLY) return;
  const address = [...new Set(open.flatMap(({ payload }) => contractsOf(payload!)))];
  const accounts = [...new Set(open.map(({ payload }) => pad(payload!.account)))];
  const topics = [...Array<null>(place).fill(null), accounts];
  const logs = await readLogRange(client, [{ address, topics }], Math.min(...blocks), Math.max(...blocks));
  for (const { blockNumber, blockHash } of logs ?? []) hashes.set(Number(blockNumber), Promise.resolve(blockHash!));
}

/** A development chain keeps its id when it is reset, but not its first block. */
export async function readFirstBlock(client: EvmClient, head: number): Promise<Hash | undefined> {
  return head < LONGEST_DEVELOPMENT_CHAIN ? ifOffered(readHash(client, 1)) : undefined;
}

export async function wasChainReset(client: EvmClient, { firstBlock }: Ticket): Promise<boolean> {
  return !!firstBlock && ((await readHash(client, 1)) ?? firstBlock) !== firstBlock;
}

async function readHash(client: EvmClient, block: number): Promise<Hash | undefined> {
  return (await readHeader(client, toHex(block)))?.hash;
}

function readHeader(client: EvmClient, block: string): Promise<Header> {
  return request(client, "eth_getBlockByNumber", block, false);
}
