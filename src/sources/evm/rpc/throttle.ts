// Milliseconds between requests. The longest is well within any free tier's rate.
const LEAST_GAP = 100;
const MOST_GAP = 400;
const GAP_HALF_LIFE = 5_000;
const MOST_PAUSE = 30_000;

/** Spaces a node's requests out once it has said that they are too many, and less and less as it stops saying so. */
class Throttle {
  #gap = 0;
  #slowedAt = -Infinity;
  #nextAt = 0;

  /** Nothing, if the request may go at once. */
  nextTurn(): Promise<void> | undefined {
    const now = performance.now();
    const wait = this.#nextAt - now;
    this.#nextAt = Math.max(now, this.#nextAt) + this.#gapAt(now);
    return wait > 0 ? new Promise((resolve) => setTimeout(resolve, wait)) : undefined;
  }

  /** Returns whether it was worth it: a node that refuses the slowest rate too has more wrong with it than that. */
  slowDown(sentAt: number, retryAfterSeconds = 0): boolean {
    const now = performance.now();
    const gap = this.#gapAt(now);
    // A request that was already on its way says nothing of the new rate.
    const isNews = sentAt > this.#slowedAt;
    if (isNews) {
      this.#gap = Math.min(MOST_GAP, Math.max(LEAST_GAP, gap * 2));
      this.#slowedAt = now;
    }
    const pause = Math.min(MOST_PAUSE, Math.max(retryAfterSeconds * 1000, this.#gap));
    this.#nextAt = Math.max(this.#nextAt, now + pause);
    return !isNews || retryAfterSeconds > 0 || gap < MOST_GAP * 0.75;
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
