import type { RefundPace } from "../../../state/source.js";
import { type Block, type EvmClient, isDeclined, runProgram } from "../rpc/request.js";
import { CLOCK_CODE } from "./bytecode.js";

/** A block as contracts see it. The timestamp is in seconds. */
export interface Moment {
  number: number;
  timestamp: number;
}

export interface Present {
  head: Moment;
  /** In seconds: the node's own clock where it tells it, and otherwise the head's timestamp. */
  now: number;
  live: boolean;
  /** The head is old enough for a contract to answer differently now. */
  isIdle: boolean;
}

export type Sample = Promise<Moment | undefined>;

/** What a chain remembers, so that a block keeps its date for as long as that is true enough. */
export interface BlockDates {
  isPrefetched?: boolean;
  pace?: RefundPace;
  measuredAt?: number;
}

const IDLE_AFTER_SECONDS = 15;
// Reads this many milliseconds apart that keep finding a new head show a chain that mines by itself.
const POLL_GAP = { least: 5_000, most: 30_000 };
const STEADY_AFTER_POLLS = 3;
const FROZEN_AFTER = 2_000;

export async function readMoment(client: EvmClient, block: Block): Promise<Moment> {
  return momentOf(BigInt(await runProgram(client, CLOCK_CODE, block)));
}

/** Learns the present time from the pending block, since a chain that mines on demand may have a head hours old. */
export class NodeClock {
  readonly #client: EvmClient;
  #hasPending = true;
  #steadyPolls = 0;
  #lastPoll = { tick: -Infinity, number: 0 };
  #lastPending = { tick: 0, timestamp: 0 };

  constructor(client: EvmClient) {
    this.#client = client;
  }

  /** Call it as a read goes out, and what it returns once that read has brought a head. */
  start(): (head: Moment) => Promise<Present> {
    const tick = performance.now();
    const isSteady = this.#steadyPolls >= STEADY_AFTER_POLLS && tick - this.#lastPoll.tick < POLL_GAP.most;
    const early = isSteady ? undefined : this.#askPending();

    return async (head) => {
      const hasMoved = head.number > this.#lastPoll.number;
      const pending = await (early ?? (hasMoved ? undefined : this.#askPending()));
      // Some nodes answer for the head when asked for the pending block.
      const isAhead = pending && (pending.number > head.number || pending.timestamp > head.timestamp);
      const now = isAhead ? Math.max(pending.timestamp, head.timestamp) : head.timestamp;
      const isIdle = now - head.timestamp > IDLE_AFTER_SECONDS;
      if (isIdle || tick - this.#lastPoll.tick > POLL_GAP.least) {
        this.#steadyPolls = hasMoved && !isIdle ? this.#steadyPolls + 1 : 0;
        this.#lastPoll = { tick, number: head.number };
      }
      return { head, now, isIdle, live: !!isAhead && this.#isRunning(now, tick) };
    };
  }

  /** Some nodes date the pending block one slot after the head, however long ago that was. */
  #isRunning(timestamp: number, tick: number): boolean {
    if (timestamp !== this.#lastPending.timestamp) this.#lastPending = { tick: performance.now(), timestamp };
    return tick - this.#lastPending.tick < FROZEN_AFTER;
  }

  async #askPending(): Promise<Moment | undefined> {
    if (!this.#hasPending) return undefined;
    return readMoment(this.#client, "pending").catch((error: unknown) => {
      this.#hasPending = !isDeclined(error, /pending|block|tag|param|argument|support/i);
      return undefined;
    });
  }
}

/** A block's number and timestamp, from the two lowest 64-bit parts of a word. */
export function momentOf(word: bigint): Moment {
  return { number: Number(BigInt.asUintN(64, word >> 64n)), timestamp: Number(BigInt.asUintN(64, word)) };
}

/** Sends for an older block beside a chain's first read, which would otherwise need a second round trip. */
export function prefetchFinalized(client: EvmClient, dates: BlockDates): Sample | undefined {
  if (dates.isPrefetched) return undefined;
  dates.isPrefetched = true;
  return readFinalized(client);
}

/** The one older block that can be named without knowing the height. */
export function readFinalized(client: EvmClient): Sample {
  return readMoment(client, "finalized").catch(() => undefined);
}

export function dateOf(block: number, { origin, blockTime }: RefundPace): number {
  return origin + block * blockTime;
}
