import type { RefundPace } from "../../../state/source.js";
import type { EvmClient } from "../rpc/request.js";
import { LEAST_SPAN, rateSince } from "./block-rate.js";
import { type Moment, type Present, readMoment } from "./clock.js";

type Sample = Promise<Moment | undefined>;

const NOMINAL_BLOCK_TIME = 12_000;
const MOST_DRIFT = 60_000;

/** Dates blocks by their measured rate, and keeps to the same dates for as long as they are true enough. */
export class BlockDates {
  readonly #client: EvmClient;
  #pace?: RefundPace;
  #measuredAt = -1;
  #isPrimed = false;

  constructor(client: EvmClient) {
    this.#client = client;
  }

  /** Sends for an older block beside a chain's first read, which would otherwise need a second round trip. */
  prime(): Sample | undefined {
    if (this.#isPrimed) return undefined;
    this.#isPrimed = true;
    return this.#finalized();
  }

  /** `blocks` are about to be dated: none that is still to come may fall in the past, nor the other way round. */
  async paceFor(present: Present, blocks: readonly number[], primed?: Sample): Promise<RefundPace> {
    const { head } = present;
    const now = present.now * 1000;
    const isTrue = (pace: RefundPace): boolean =>
      Math.abs(dateOf(head.number, pace) - now) <= Math.max(MOST_DRIFT, 2 * pace.blockTime) &&
      blocks.every((block) => block > head.number === dateOf(block, pace) > now);
    if (this.#pace && isTrue(this.#pace)) return this.#pace;

    const isMeasured = this.#pace && head.number - this.#measuredAt < LEAST_SPAN;
    const blockTime = isMeasured
      ? this.#pace!.blockTime
      : await this.#measure(head, await (primed ?? this.#finalized()));
    // A read that ran alongside may have set it meanwhile.
    if (!this.#pace || !isTrue(this.#pace)) this.#pace = { origin: now - head.number * blockTime, blockTime };
    return this.#pace;
  }

  async #measure(head: Moment, finalized: Moment | undefined): Promise<number> {
    let blockTime = finalized && rateSince(finalized, head);
    // On a young chain that is the first block, and there is nothing further back.
    if (!blockTime && finalized?.number !== 0) {
      blockTime = await (await import("./sample-blocks.js")).sampleBlockTime(this.#client, head);
    }
    this.#measuredAt = head.number;
    return blockTime ?? this.#pace?.blockTime ?? this.#client.chain?.blockTime ?? NOMINAL_BLOCK_TIME;
  }

  /** The one older block that can be named without knowing the height. */
  #finalized(): Sample {
    return readMoment(this.#client, "finalized").catch(() => undefined);
  }
}

export function dateOf(block: number, { origin, blockTime }: RefundPace): number {
  return origin + block * blockTime;
}
