// Whether the block that holds a transaction still stands.

import { type Hash, type Hex, pad, toHex } from "viem";
import type { Payload } from "../dry-run/payload.js";
import { ifOffered } from "../rpc/call.js";
import { readLogRange } from "../rpc/logs.js";
import { type EvmClient, request } from "../rpc/request.js";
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

// A search of the logs takes up to two calls.
const MOST_READ_SINGLY = 2;
const LONGEST_DEVELOPMENT_CHAIN = 100_000;

const openRounds = new WeakMap<EvmClient, Round>();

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
