import type { Moment } from "../time/clock.js";

const REMEMBERED_FOR = 300_000;

/** What costly requests have shown about one chain. Each thing is forgotten after five minutes, and all at a reset. */
export class ReadMemory {
  #head: Moment = { number: 0, timestamp: 0 };
  readonly #entries = new Map<string, { value: unknown; height: number; since: number }>();

  /** A node that lags is behind in both number and time. A chain that was started again is not. */
  observe(head: Moment): void {
    const wasReset = Math.sign(head.timestamp - this.#head.timestamp) * Math.sign(head.number - this.#head.number) < 0;
    const wasReplaced = head.number === this.#head.number && head.timestamp !== this.#head.timestamp;
    this.#head = head;
    // The oldest come first.
    for (const [key, { since }] of this.#entries) {
      if (!wasReset && !wasReplaced && performance.now() - since < REMEMBERED_FOR) break;
      this.#entries.delete(key);
    }
  }

  /** Nothing that was learnt at a later block than the head, since the chain may have been rolled back. */
  get<Value>(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.height <= this.#head.number ? (entry.value as Value) : undefined;
  }

  set(key: string, value: unknown): void {
    this.#entries.delete(key);
    this.#entries.set(key, { value, height: this.#head.number, since: performance.now() });
  }
}
