import type { Address } from "viem";
import { quoted, RefundError, toRefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { type Block, type EvmClient, isTooMuch, parseRpcError, runProgram } from "../rpc/request.js";
import type { Moment } from "../time/clock.js";
import { type ContractResults, decodeOutput, encodeRequest, type TokenDetails, type ViewTable } from "./codec.js";
import type { Answers } from "./view-call.js";

export interface LensChain {
  id: number;
  client: EvmClient;
  table: ViewTable;
  /** How much the node takes in one request, and when it last refused more. Empty until it does. */
  capacity: { size?: number; since?: number };
}

export interface ViewTarget {
  address: Address;
  mask: bigint;
  id: bigint;
}

/** `results` is shared by the targets of one contract that went in one request. */
type Reply = { results: ContractResults; answers: Answers } | RefundError;

export interface ViewResults {
  /** The oldest block that answered. */
  head: Moment;
  replies: Reply[];
  tokens: Map<Address, TokenDetails>;
}

/** Targets of one contract that are still to be asked, by their places in the list. */
interface Task {
  address: Address;
  mask: bigint;
  places: number[];
  /** How often one of its views has run out of gas. After once, it is asked alone and given more. */
  gasFailures: number;
}

/** Ids and contracts in one request: as many as fit in what a constructor may return. */
const FULL_CAPACITY = 400;
// What a contract counts for. Most of its views are asked only to learn that it lacks them.
const CONTRACT_SIZE = 3;
// A refusal may have been a passing timeout, so a smaller capacity is not kept for long.
const CAPACITY_KEPT_FOR = 30_000;
const GAS_IN_COMPANY = 150_000;
const GAS_ALONE = 3_000_000;
const MOST_GAS_FAILURES = 4;
const AT_ONCE = 6;
const MOST_FAILURES_IN_A_ROW = 6;

/** Asks about any number of targets, in as few requests as the node allows. Throws if the node answers none. */
export async function callViews(
  chain: LensChain,
  targets: readonly ViewTarget[],
  account: Address,
  block: Block,
): Promise<ViewResults> {
  const table = chain.table.encode(account);
  const replies = new Array<Reply>(targets.length);
  const tokens = new Map<Address, TokenDetails>();
  let waiting = groupByContract(targets);
  const isLimited = performance.now() - (chain.capacity.since ?? -Infinity) < CAPACITY_KEPT_FOR;
  const firstCapacity = isLimited ? chain.capacity.size! : FULL_CAPACITY;
  let capacity = firstCapacity;
  let head: Moment | undefined;
  let failure: RefundError | undefined;
  let failuresInARow = 0;

  const answerAll = ({ places }: Task, reply: Reply): void => places.forEach((place) => (replies[place] = reply));

  /** Keeps what the results answer, and queues the rest. Returns whether anything was gained. */
  function settle(task: Task, results: ContractResults | undefined): boolean {
    if (results?.fallback === "no-code" || results?.fallback === "answers") {
      answerAll(task, { results, answers: new Map() });
      return true;
    }
    const rows = results?.rows.slice(1) ?? [];
    rows.forEach((answers, index) => (replies[task.places[index]!] = { results: results!, answers }));
    const rest = { ...task, places: task.places.slice(rows.length) };
    if (results?.starvedBy && rest.gasFailures++ > 0) {
      const spoilsAll = !results.rows.length || rest.gasFailures === MOST_GAS_FAILURES;
      const message = `${results.starvedBy.signature} of ${task.address} runs out of gas. Check the address.`;
      const places = rest.places.splice(0, spoilsAll ? Infinity : 1);
      answerAll({ ...task, places }, new RefundError("unreadable-contract", message));
    }
    if (rest.places.length) waiting.push(rest);
    return rows.length > 0 || !!results?.starvedBy;
  }

  async function ask(batch: Task[]): Promise<void> {
    const visits = batch.map((task) => ({ ...task, ids: task.places.map((place) => targets[place]!.id) }));
    const data = encodeRequest(batch[0]!.gasFailures ? GAS_ALONE : GAS_IN_COMPANY, table, visits);
    const output = decodeOutput(await runProgram(chain.client, data, block), chain.table);
    if (output.chainId !== chain.id) {
      const message = `The client for chain ${chain.id} is connected to chain ${output.chainId}. Check its URL.`;
      throw new RefundError("wrong-network", message);
    }
    if (!head || output.head.number < head.number) head = output.head;
    for (const [address, details] of output.tokens) tokens.set(address, { ...tokens.get(address), ...details });

    const queued = waiting.length;
    if (batch.map((task, index) => settle(task, output.contracts[index])).includes(true)) return;
    // With a whole request to itself the first contract got nowhere, and it would do no better next time.
    const message = `The node allows too little gas to read ${batch[0]!.address}. Use one with a higher limit.`;
    answerAll(waiting.splice(queued, 1)[0]!, new RefundError("unreachable", message));
  }

  async function attempt(batch: Task[]): Promise<void> {
    const size = batch.reduce((sum, { places }) => sum + CONTRACT_SIZE + places.length, 0);
    if (size > capacity) return void waiting.push(...batch);
    try {
      if (failuresInARow >= MOST_FAILURES_IN_A_ROW) throw failure;
      await ask(batch);
      failuresInARow = 0;
      // Remembered only now that it has worked: a node that refuses everything says nothing about sizes.
      if (capacity < firstCapacity) Object.assign(chain.capacity, { size: capacity, since: performance.now() });
    } catch (cause) {
      if (size > CONTRACT_SIZE + 1 && isTooMuch(cause)) {
        capacity = Math.min(capacity, Math.max(CONTRACT_SIZE + 1, Math.ceil(size / 2)));
        return void waiting.push(...batch);
      }
      failuresInARow++;
      failure = isTooMuch(cause) ? tooLimited(cause) : toRefundError(cause);
      for (const task of batch) answerAll(task, failure);
    }
  }

  while (waiting.length) {
    const batches = packInto(capacity, waiting);
    waiting = [];
    await mapAtMost(AT_ONCE, batches, attempt);
  }
  if (!head) throw failure;
  return { head, replies, tokens };
}

function groupByContract(targets: readonly ViewTarget[]): Task[] {
  const tasks = new Map<Address, Task>();
  targets.forEach(({ address, mask }, place) => {
    const task = tasks.get(address);
    if (!task) return void tasks.set(address, { address, mask, places: [place], gasFailures: 0 });
    if (task.mask !== mask) task.mask |= mask;
    task.places.push(place);
  });
  return [...tasks.values()];
}

function tooLimited(cause: unknown): RefundError {
  const { status, text } = parseRpcError(cause);
  const limit = status === 413 ? "the size of a request" : `gas, time or size (${quoted(text)})`;
  const message = `The node's limit on ${limit} is too low to read even one item. Use one with a higher limit.`;
  return new RefundError("unreachable", message, { cause });
}

function packInto(capacity: number, tasks: readonly Task[]): Task[][] {
  const batches: Task[][] = [];
  let room = 0;
  for (const task of tasks) {
    for (let from = 0; from < task.places.length;) {
      if (room <= CONTRACT_SIZE || task.gasFailures) {
        batches.push([]);
        room = capacity;
      }
      const places = task.places.slice(from, from + room - CONTRACT_SIZE);
      batches.at(-1)!.push({ ...task, places });
      from += places.length;
      room = task.gasFailures ? 0 : room - places.length - CONTRACT_SIZE;
    }
  }
  return batches;
}
