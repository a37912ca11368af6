import type { RefundPace } from "../../../state/source.js";
import type { EvmClient } from "../rpc/request.js";
import { LEAST_SPAN, rateSince } from "./block-rate.js";
import { type BlockDates, dateOf, readFinalized, type Sample } from "./block-time.js";
import type { Present } from "./clock.js";
import { sampleBlockTime } from "./sample-blocks.js";

const NOMINAL_BLOCK_TIME = 12_000;
const MOST_DRIFT = 60_000;

/** `blocks` are about to be dated: none that is still to come may fall in the past, nor the other way round. */
export async function paceFor(
  { client, blockDates: dates }: { client: EvmClient; blockDates: BlockDates },
  present: Present,
  blocks: readonly number[],
  primed?: Sample,
): Promise<RefundPace> {
  const { head } = present;
  const now = present.now * 1000;
  const isTrue = (pace: RefundPace): boolean =>
    Math.abs(dateOf(head.number, pace) - now) <= Math.max(MOST_DRIFT, 2 * pace.blockTime) &&
    blocks.every((block) => block > head.number === dateOf(block, pace) > now);
  if (dates.pace && isTrue(dates.pace)) return dates.pace;

  async function measure(): Promise<number> {
    const finalized = await (primed ?? readFinalized(client));
    let blockTime = finalized && rateSince(finalized, head);
    // On a young chain that is the first block, and there is nothing further back.
    if (!blockTime && finalized?.number !== 0) blockTime = await sampleBlockTime(client, head);
    dates.measuredAt = head.number;
    return blockTime ?? dates.pace?.blockTime ?? client.chain?.blockTime ?? NOMINAL_BLOCK_TIME;
  }
  const isMeasured = dates.pace && head.number - dates.measuredAt! < LEAST_SPAN;
  const blockTime = isMeasured ? dates.pace!.blockTime : await measure();
  // A read that ran alongside may have set it meanwhile.
  if (!dates.pace || !isTrue(dates.pace)) dates.pace = { origin: now - head.number * blockTime, blockTime };
  return dates.pace;
}
