import type { RefundPace } from "../../../state/source.js";
import type { RefundDeadline } from "../../../state/types.js";
import type { Block } from "../rpc/request.js";
import type { Present } from "./clock.js";
import { dateOf } from "./block-time.js";
import type { DeadlineUnit } from "./units.js";

export interface Edge {
  /** `null`: too far off to be a date. */
  date: RefundDeadline | null;
  /** The next block is beyond it. */
  isPast: boolean;
}

const YEAR_9999 = 253_370_764_800_000;
const MOST_BLOCKS_DATED = 1e10;

/** Places one reading's deadlines in time. Blocks get their dates last, when it is known whether there are any. */
export class Timeline {
  readonly present: Present;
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
