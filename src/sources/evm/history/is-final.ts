import type { Hex } from "viem";
import { FINAL_AFTER } from "../../../state/return-reducer.js";
import { ifOffered } from "../rpc/call.js";
import { type EvmClient, request } from "../rpc/request.js";
import { type BlockStatus, requestKnown } from "../transactions/blocks.js";

/** On a chain with no `finalized` block, one is final once the chain has gone on for long enough after `minedAt`. */
export async function isFinal(client: EvmClient, status: BlockStatus, minedAt: number): Promise<boolean> {
  if (status !== "mined") return status === "final";
  const { timestamp } = await requestKnown<{ timestamp: Hex }>(client, "eth_getBlockByNumber", "latest", false);
  if (Number(timestamp) * 1000 - minedAt <= FINAL_AFTER) return false;
  // An outage throws, since it does not show that the tag is missing.
  return !(await ifOffered(request(client, "eth_getBlockByNumber", "finalized", false)));
}
