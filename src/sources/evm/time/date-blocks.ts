import type { Hex } from "viem";
import type { RefundPace } from "../../../state/source.js";
import { ifOffered } from "../rpc/call.js";
import { type EvmClient, request } from "../rpc/request.js";
import { type BlockDates, dateOf, type Moment, type Present, readFinalized, readMoment, type Sample } from "./clock.js";

const NOMINAL_BLOCK_TIME = 12_000;
const MOST_DRIFT = 60_000;

const DISTANCES = [2_048, 100];

// With fewer blocks or seconds than this between two samples, their ratio is noise.
const LEAST_SPAN = 8;

/** `blocks` are about to be dated: none that is still to come may fall in the past, nor the other way round. */
export async function paceFor(
  { client, blockDates: dates }: { client: EvmClient; blockDates: BlockDates },
  present: Present,
  blocks: readonly number[],
  prefetched?: Sample,
): Promise<RefundPace> {
  const { head } = present;
  const now = present.now * 1000;
  const isTrue = (pace: RefundPace): boolean =>
    Math.abs(dateOf(head.number, pace) - now) <= Math.max(MOST_DRIFT, 2 * pace.blockTime) &&
    blocks.every((block) => block > head.number === dateOf(block, pace) > now);
  if (dates.pace && isTrue(dates.pace)) return dates.pace;

  async function measure(): Promise<number> {
    const finalized = await (prefetched ?? readFinalized(client));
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

/** The time between blocks, where the finalized block does not show it. */
async function sampleBlockTime(client: EvmClient, head: Moment): Promise<number | undefined> {
  const height = Number(await request<Hex>(client, "eth_blockNumber"));
  for (const distance of DISTANCES) {
    const past = await sample(client, Math.max(0, height - distance));
    const blockTime = past && head.number - past.number <= 2 * distance ? rateSince(past, head) : undefined;
    if (blockTime) return blockTime;
  }
  return undefined;
}

/** From the header where the node no longer has that block's state. */
async function sample(client: EvmClient, height: number): Promise<Moment | undefined> {
  const block: Hex = `0x${height.toString(16)}`;
  const moment = await ifOffered(readMoment(client, block));
  if (moment) return moment;
  type Header = { number: Hex; l1BlockNumber?: Hex; timestamp: Hex } | null;
  const header = await ifOffered(request<Header>(client, "eth_getBlockByNumber", block, false));
  if (!header) return undefined;
  return { number: Number(header.l1BlockNumber ?? header.number), timestamp: Number(header.timestamp) };
}

/** Milliseconds from one block to the next. */
function rateSince(past: Moment, head: Moment): number | undefined {
  const blocks = head.number - past.number;
  const seconds = head.timestamp - past.timestamp;
  // Many chains give their first block the timestamp 0.
  if (!past.timestamp || blocks < LEAST_SPAN || seconds < LEAST_SPAN) return undefined;
  return Math.ceil((seconds * 1000) / blocks);
}
