import type { RefundPace } from "../../../state/source.js";
import type { EvmClient } from "../rpc/request.js";
import { type Moment, readMoment } from "./clock.js";

export type Sample = Promise<Moment | undefined>;

/** What a chain remembers, so that a block keeps its date for as long as that is true enough. */
export interface BlockDates {
  isPrimed?: boolean;
  pace?: RefundPace;
  measuredAt?: number;
}

/** Sends for an older block beside a chain's first read, which would otherwise need a second round trip. */
export function prime(client: EvmClient, dates: BlockDates): Sample | undefined {
  if (dates.isPrimed) return undefined;
  dates.isPrimed = true;
  return readFinalized(client);
}

/** The one older block that can be named without knowing the height. */
export function readFinalized(client: EvmClient): Sample {
  return readMoment(client, "finalized").catch(() => undefined);
}

export function dateOf(block: number, { origin, blockTime }: RefundPace): number {
  return origin + block * blockTime;
}
