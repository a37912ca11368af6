import { type Address, type Hex, toHex } from "viem";
import type { RefundItem } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import type { Chain } from "../chain.js";
import { askAsOwner } from "../read/as-owner.js";
import { ItemResults } from "../read/item-results.js";
import { readWithClock, type TimedReading } from "../read/read.js";
import { request } from "../rpc/request.js";
import { DryRunContext } from "./context.js";
import { memoryOf } from "./memory.js";
import { nodeIsBehind, retried } from "./retry.js";

export interface PinnedReading extends TimedReading {
  run: DryRunContext;
}

const AT_ONCE = 3;
// Further apart than this, the two are not one count that has moved between two answers.
const SAME_COUNT_WITHIN = 1_000;

/** Reads the items afresh, at one block that is no older than any seen, and gives the context for dry runs there. */
export function readPinned(
  chain: Chain,
  items: readonly RefundItem[],
  options: { account: Address | null; height?: number; isPlan?: boolean },
): Promise<PinnedReading> {
  const { account, height, isPlan } = options;

  return retried(async () => {
    const memory = memoryOf(chain);
    const lowest = memory.lowestHeight(height);
    const [latest, nodeHead] = await Promise.all([
      readWithClock(chain, items, { account, thorough: true }),
      memory.countsNodeBlocks ? undefined : request<Hex>(chain.client, "eth_blockNumber"),
    ]);
    const { number } = latest.timeline.present.head;
    const ahead = Number(nodeHead ?? number) - number;
    memory.countsNodeBlocks = Math.abs(ahead) <= SAME_COUNT_WITHIN;
    const block = ahead > 0 || !memory.countsNodeBlocks ? nodeHead : undefined;
    // Where no answer comes from that block, the calls at least are made there.
    const again = block && readWithClock(chain, items, { account, thorough: true, block }).catch(() => undefined);
    const reading = (await again) ?? latest;

    memory.keep(reading);
    // The lower of the two, since the reading may have shown a reset, and a poll may have seen a newer block meanwhile.
    if (reading.timeline.present.head.number < Math.min(lowest, memory.lowestHeight(height))) throw nodeIsBehind();
    const outage = reading.findings.find((finding) => finding instanceof Error && finding.code === "unreachable");
    if (outage) throw outage;

    const run = new DryRunContext(chain, reading.timeline, { pinnedBlock: block ?? toHex(number), isPlan });
    const read = reading.findings.filter((finding) => finding instanceof ItemResults);
    await mapAtMost(AT_ONCE, read, (itemResults) => askAsOwner(itemResults, run.block));
    return { ...reading, run };
  });
}
