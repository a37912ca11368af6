// Milliseconds between requests. The longest is well within any free tier's rate.
const LEAST_GAP = 100;
const MOST_GAP = 400;
const GAP_HALF_LIFE = 5_000;
// Most limits are counted by the second.
const FIRST_PAUSE = 1_000;
const MOST_PAUSE = 30_000;

/** Spaces a node's requests out once it has said that they are too many, and less and less as it stops saying so. */
class Throttle {
  #gap = 0;
  #slowedAt = -Infinity;
  #nextAt = 0;
  #refusalsInARow = 0;

  /** Nothing, if the request may go at once. */
  nextTurn(): Promise<void> | undefined {
    const now = performance.now();
    const wait = this.#nextAt - now;
    this.#nextAt = Math.max(now, this.#nextAt) + this.#gapAt(now);
    return wait > 0 ? new Promise((resolve) => setTimeout(resolve, wait)) : undefined;
  }

  noteAnswer(): void {
    this.#refusalsInARow = 0;
  }

  /** Returns whether to try again: a node that refuses every rate has more wrong with it than that. */
  slowDown(sentAt: number, retryAfterSeconds = 0): boolean {
    const now = performance.now();
    // A request that was already on its way says nothing of the new rate.
    if (sentAt > this.#slowedAt) {
      this.#gap = Math.min(MOST_GAP, Math.max(LEAST_GAP, this.#gapAt(now) * 2));
      this.#slowedAt = now;
      this.#refusalsInARow++;
    }
    const pause = retryAfterSeconds * 1000 || (this.#refusalsInARow === 1 ? FIRST_PAUSE : 0);
    this.#nextAt = Math.max(this.#nextAt, now + Math.min(pause, MOST_PAUSE));
    return this.#refusalsInARow < 3;
  }

  #gapAt(now: number): number {
    const gap = this.#gap / 2 ** ((now - this.#slowedAt) / GAP_HALF_LIFE);
    return gap < LEAST_GAP / 4 ? 0 : gap;
  }
}

const throttles = new WeakMap<object, Throttle>();

export function throttleOf(client: object): Throttle {
  if (!throttles.has(client)) throttles.set(client, new Throttle());
  return throttles.get(client)!;
}
