import type { Address } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type { RefundReading } from "../../../state/source.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { prefetchFinalized } from "../time/clock.js";
import { Timeline } from "../time/timeline.js";
import { type Doubt, doubtOf, factsOf } from "./facts.js";
import type { ItemResults } from "./item-results.js";
import { type ContractReading, readContracts, type ReadOptions } from "./read-contracts.js";

export interface TimedReading {
  timeline: Timeline;
  findings: ContractReading["findings"];
}

/** One item, as it was last read. */
export interface ReadItem {
  itemResults: ItemResults;
  timeline: Timeline;
}

const MOST_ITEMS_REMEMBERED = 5_000;

export async function read(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<RefundReading> {
  const prefetched = prefetchFinalized(chain.client, chain.blockDates);
  const { timeline, findings } = await readWithClock(chain, items, { account });
  const facts = findings.map((finding) => orRefundError(finding, (itemResults) => factsOf(itemResults, timeline)));
  const pace = await timeline.dateBlocks(async (blocks) =>
    (await import("../time/date-blocks.js")).paceFor(chain, timeline.present, blocks, prefetched),
  );
  const { head, now, live } = timeline.present;
  return {
    height: head.number,
    minedAt: head.timestamp * 1000,
    now: now * 1000,
    resolution: 1000,
    checkable: true,
    facts,
    ...(live && { live }),
    ...(pace && { pace }),
  };
}

/** Reads the items and learns the present time: in one round trip, unless their views leave a doubt. */
export async function readWithClock(
  chain: Chain,
  items: readonly RefundItem[],
  options: ReadOptions,
): Promise<TimedReading> {
  const presentAt = chain.clock.start();
  const { head, findings } = await readContracts(chain, items, options);
  const present = await presentAt(head);

  // A flag that the contract works out from the time is as old as the head.
  const stale = present.isIdle ? findings.flatMap((finding, place) => (hasTimedFlag(finding) ? place : [])) : [];
  if (stale.length) {
    const staleItems = stale.map((place) => items[place]!);
    const fresh = await readContracts(chain, staleItems, { ...options, block: "pending" });
    stale.forEach((place, index) => (findings[place] = fresh.findings[index]!));
  }
  const timeline = new Timeline(present);
  await settleDoubts(chain, { timeline, findings }, options);
  remember(chain, { timeline, findings });
  return { timeline, findings };
}

/** So that a dry run need not read the items again. */
function remember({ memory }: Chain, { timeline, findings }: TimedReading): void {
  if (timeline.present.head.number < memory.lowestHeight()) return;
  const { items } = memory;
  if (items.size > MOST_ITEMS_REMEMBERED) items.clear();
  for (const itemResults of findings.slice(-MOST_ITEMS_REMEMBERED)) {
    if (itemResults instanceof RefundError) continue;
    const { account, contract, id } = itemResults;
    items.set(itemKey(account, contract.settings.contract, id), { itemResults, timeline } satisfies ReadItem);
  }
}

export function itemKey(account: Address | null, contract: Address, id: bigint | undefined): string {
  return `${account} ${contract} ${id}`;
}

async function settleDoubts(chain: Chain, { timeline, findings }: TimedReading, options: ReadOptions): Promise<void> {
  const doubts = new Map<ItemResults, Doubt>();
  for (const finding of findings) {
    const doubt = orRefundError(finding, (each) => doubtOf(each, factsOf(each, timeline), options.thorough));
    if (typeof doubt === "string") doubts.set(finding as ItemResults, doubt);
  }
  if (doubts.size) {
    const { account, block = timeline.block } = options;
    const { head, now } = timeline.present;
    const simulation = { chain, account, block, time: Math.max(now, head.timestamp + 1) };
    await import("./follow-up.js").then(
      ({ followUp }) => followUp(simulation, doubts, head),
      (cause: unknown) => doubts.forEach((_, itemResults) => (itemResults.error = toRefundError(cause))),
    );
  }
  findings.forEach((finding, place) => (findings[place] = orRefundError(finding, (each) => each.error ?? each)));
}

function hasTimedFlag(finding: ItemResults | RefundError): boolean {
  if (finding instanceof RefundError) return false;
  const { active, started, ended, eligible } = finding.contract.views;
  return !!(active ?? started ?? ended ?? eligible);
}

/** Draws a conclusion from one finding, so that an item that settles nothing fails alone. */
export function orRefundError<Result>(
  finding: ItemResults | RefundError,
  conclude: (itemResults: ItemResults) => Result,
): Result | RefundError {
  try {
    return finding instanceof RefundError ? finding : conclude(finding);
  } catch (error) {
    if (error instanceof RefundError) return error;
    throw error;
  }
}
