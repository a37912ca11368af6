import type { RefundPace } from "../../../state/source.js";
import type { RefundDeadline } from "../../../state/types.js";
import type { Block } from "../rpc/request.js";
import { dateOf, type Moment, type Present } from "./clock.js";

export type DeadlineUnit = (typeof DEADLINE_UNITS)[number];

export interface Edge {
  /** `null`: too far off to be a date. */
  date: RefundDeadline | null;
  /** The next block is beyond it. */
  isPast: boolean;
}

export const DEADLINE_UNITS = ["blocks", "seconds", "milliseconds"] as const;

const DAY_SECONDS = 86_400;
const MOST_DAYS = 366;
export const YEAR = 31_557_600;
const START_OF_2020 = 1_577_836_800;
// A year on the fastest chains, and decades on the slowest.
const MOST_BLOCKS_AHEAD = 100_000_000;
const MOST_BLOCKS_BEHIND = 500_000_000;

const YEAR_9999 = 253_370_764_800_000;
const MOST_BLOCKS_DATED = 1e10;

/** The greatest value of an integer type, which contracts use for "no end". */
export function isEndless(value: bigint): boolean {
  return value >= 0xffffffffn && (value & (value + 1n)) === 0n;
}

/** The number of days in this many seconds, if it is whole and could be a window's length. */
export function wholeDays(seconds: number): number | undefined {
  const days = seconds / DAY_SECONDS;
  return Number.isInteger(days) && days <= MOST_DAYS ? days : undefined;
}

/** The unit in which a deadline gives a plausible date, if there is exactly one. */
export function inferUnit(value: number, head: Moment): DeadlineUnit | undefined {
  const earliest = Math.min(START_OF_2020, head.timestamp - YEAR);
  const isDate = (seconds: number): boolean => seconds >= earliest && seconds <= head.timestamp + 101 * YEAR;
  const isPlausible = {
    blocks: value >= head.number - MOST_BLOCKS_BEHIND && value <= head.number + MOST_BLOCKS_AHEAD,
    seconds: isDate(value),
    milliseconds: isDate(value / 1000),
  };
  const plausible = DEADLINE_UNITS.filter((unit) => isPlausible[unit]);
  return plausible.length === 1 ? plausible[0] : undefined;
}

/** Places one reading's deadlines in time. Blocks get their dates last, when it is known whether there are any. */
export class Timeline {
  readonly present: Present;
  /** On the monotonic clock. */
  readonly readAt = performance.now();
  readonly #estimates = new Map<number, RefundDeadline>();

  constructor(present: Present) {
    this.present = present;
  }

  /** Where to try a call. The pending block has the right time, but on a busy chain also strangers' transactions. */
  get block(): Block {
    return this.present.isIdle ? "pending" : "latest";
  }

  /** The edge whose last block, second or millisecond is `last`. */
  edge(last: number, unit: DeadlineUnit): Edge {
    const { head, now } = this.present;
    if (unit === "blocks") {
      const isDatable = last - head.number < MOST_BLOCKS_DATED;
      return { date: isDatable ? this.#estimate(last) : null, isPast: head.number >= last };
    }
    const at = unit === "seconds" ? last * 1000 : last;
    const nextBlock = Math.max(now, head.timestamp + 1) * 1000;
    return { date: at < YEAR_9999 ? { at, estimated: false } : null, isPast: nextBlock > at };
  }

  /** Fills in the dates of all the blocks met, if there were any. */
  async dateBlocks(paceFor: (blocks: number[]) => Promise<RefundPace>): Promise<RefundPace | undefined> {
    if (!this.#estimates.size) return undefined;
    const pace = await paceFor([...this.#estimates.keys()]);
    for (const [block, estimate] of this.#estimates) estimate.at = Math.min(dateOf(block, pace), YEAR_9999);
    return pace;
  }

  #estimate(block: number): RefundDeadline {
    if (!this.#estimates.has(block)) this.#estimates.set(block, { at: 0, estimated: true });
    return this.#estimates.get(block)!;
  }
}
