import type { Address } from "viem";
import type { RefundItem } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { askAsOwner } from "../read/as-owner.js";
import { ItemResults } from "../read/item-results.js";
import { type TimedReading, readWithClock } from "../read/read.js";

const AT_ONCE = 3;

/** Before money moves, nothing is taken from memory. */
export async function readFresh(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<TimedReading> {
  const reading = await readWithClock(chain, items, { account, thorough: true });
  const read = reading.findings.filter((finding) => finding instanceof ItemResults);
  await mapAtMost(AT_ONCE, read, (itemResults) => askAsOwner(itemResults, reading.timeline.block));
  return reading;
}
