import { SeenBlocks } from "../../../state/seen-blocks.js";
import type { Moment } from "../time/clock.js";

const REMEMBERED_FOR = 300_000;

/** What costly requests have shown about one chain. Each thing is forgotten after five minutes, and all at a reset. */
export class ReadMemory {
  #height = 0;
  #seen = new SeenBlocks();
  readonly #entries = new Map<string, { value: unknown; height: number; since: number }>();

  observe(head: Moment): void {
    const block = { height: head.number, minedAt: head.timestamp * 1000 };
    if (this.#seen.isReset(block)) {
      this.#seen = new SeenBlocks();
      this.#entries.clear();
    }
    this.#seen.add(block);
    this.#height = head.number;
    // The oldest come first.
    for (const [key, { since }] of this.#entries) {
      if (performance.now() - since < REMEMBERED_FOR) break;
      this.#entries.delete(key);
    }
  }

  /** Nothing that was learnt at a later block than the head, since the chain may have been rolled back. */
  get<Value>(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.height <= this.#height ? (entry.value as Value) : undefined;
  }

  set(key: string, value: unknown): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, height: this.#height, since: performance.now() });
  }
}
