import type { Hex } from "viem";
import { ifOffered } from "../rpc/call.js";
import { type EvmClient, request } from "../rpc/request.js";
import { type Moment, readMoment } from "./clock.js";
import { rateSince } from "./block-rate.js";

const DISTANCES = [2_048, 100];

/** The time between blocks, where the finalized block does not show it. */
export async function sampleBlockTime(client: EvmClient, head: Moment): Promise<number | undefined> {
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
