import type { RefundReading } from "../state/source.js";

// A head is older than the present by up to a few blocks, which is no reason to turn the clock back.
const HEAD_LAG = 30_000;
// Below this, a correction is not worth a render.
const JITTER = 2_000;
const STANDS_STILL_AFTER = 20_000;
const RECENTLY = 60_000;

/** Chain time: the head's timestamp plus the time elapsed. The device's own date is never more than an estimate. */
export class ChainClock {
  #time = 0;
  #setAtTick = performance.now();
  #setAtDate = Date.now();
  #height = -1;
  #resolution = 1;
  #lastReadTick = -Infinity;
  #hasSeenPresent = false;
  #standsStill = false;

  /** Certainly reached. */
  now(): number {
    return Math.max(this.#time, this.#running() - this.#resolution + 1);
  }

  /** Possibly reached: the monotonic clock stops while a laptop sleeps, and an idle chain's head grows old. */
  latest(): number {
    const now = this.#running();
    const byDate = Math.max(this.#time + Date.now() - this.#setAtDate, this.#standsStill ? Date.now() : 0);
    return byDate > now + JITTER ? byDate : now;
  }

  /** Returns whether the time jumped. */
  set({ now, live, resolution = 1, ...reading }: Omit<RefundReading, "facts">): boolean {
    const height = Number(reading.height);
    if (height < this.#height) return false;
    const before = this.latest();
    const tick = performance.now();
    const isFirst = this.#height < 0;
    const moved = height > this.#height;

    if (live || (moved && tick - this.#lastReadTick < RECENTLY)) this.#hasSeenPresent = true;
    if (live || moved || isFirst || now > this.#running()) {
      const certain = this.now();
      this.#time = !isFirst && !live && certain > now && certain - now < HEAD_LAG ? this.#running() : now;
      this.#setAtTick = tick;
      this.#setAtDate = Date.now();
    }
    this.#standsStill = !this.#hasSeenPresent && tick - this.#setAtTick > STANDS_STILL_AFTER;
    this.#height = height;
    this.#resolution = resolution;
    if (height >= 0) this.#lastReadTick = tick;
    return isFirst || Math.abs(this.latest() - before) > JITTER;
  }

  #running(): number {
    return this.#time + performance.now() - this.#setAtTick;
  }
}
