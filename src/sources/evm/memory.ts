import { SeenBlocks } from "../../state/seen-blocks.js";
import type { Moment } from "./time/clock.js";

const REMEMBERED_FOR = 300_000;
// So that a development chain that has gone back to a snapshot is not waited for for good.
const NEWEST_BLOCK_COUNTS_FOR = 60_000;

/** What has been learnt about one chain. Each thing is forgotten after five minutes, and all at a reset. */
export class Memory {
  /** The last reading of each item, apart from the rest because a long list would fill any memory. */
  readonly items = new Map<string, unknown>();
  /** Contracts count blocks as the node does, which they do not on Arbitrum. */
  countsNodeBlocks = false;
  /** Whether the node has `eth_simulateV1`, once it has answered or declined it. */
  declare canSimulate?: boolean;
  readonly #entries = new Map<string, { value: unknown; height: number; since: number }>();
  #seen = new SeenBlocks();
  #height = 0;
  #newest = 0;
  #newestUntil = 0;
  #heightBeforeReset = 0;

  observe({ number: height, timestamp }: Moment): void {
    const block = { height, minedAt: timestamp * 1000 };
    const now = performance.now();
    if (this.#seen.isReset(block)) {
      this.#heightBeforeReset = this.lowestHeight();
      this.#newest = 0;
      this.#seen = new SeenBlocks();
      this.#entries.clear();
      this.items.clear();
    }
    this.#seen.add(block);
    this.#height = height;
    if (height >= this.lowestHeight()) {
      this.#newest = height;
      this.#newestUntil = now + NEWEST_BLOCK_COUNTS_FOR;
    }
    // The oldest come first.
    for (const [key, { since }] of this.#entries) {
      if (now - since < REMEMBERED_FOR) break;
      this.#entries.delete(key);
    }
  }

  /** The lowest block at which a dry run counts, given the newest that the caller has seen. */
  lowestHeight(seenByCaller = 0): number {
    const own = performance.now() < this.#newestUntil ? this.#newest : 0;
    return Math.max(own, seenByCaller > this.#heightBeforeReset ? seenByCaller : 0);
  }

  /** Nothing that was learnt at a later block than the head, since the chain may have been rolled back. */
  get<Value>(key: string, maxAge = REMEMBERED_FOR): Value | undefined {
    const entry = this.#entries.get(key);
    const stands = entry && entry.height <= this.#height && performance.now() - entry.since < maxAge;
    return stands ? (entry.value as Value) : undefined;
  }

  set(key: string, value: unknown): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, height: this.#height, since: performance.now() });
  }
}
