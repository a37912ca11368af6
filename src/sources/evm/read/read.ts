import type { Address } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type { RefundReading } from "../../../state/source.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { Timeline } from "../time/timeline.js";
import type { ItemResults } from "./item-results.js";
import { factsOf } from "./facts.js";
import type { UnsettledItem } from "./follow-up.js";
import { isWithContract, ownerOf } from "./holding.js";
import { readContracts, type ContractReading, type ReadOptions } from "./read-contracts.js";

export interface TimedReading {
  timeline: Timeline;
  findings: ContractReading["findings"];
}

export async function read(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
  onRead?: (reading: TimedReading) => void,
): Promise<RefundReading> {
  const primed = chain.blockDates.prime();
  const { timeline, findings } = await readWithClock(chain, items, { account });
  const facts = findings.map((finding) => orRefundError(finding, (itemResults) => factsOf(itemResults, timeline)));
  const pace = await timeline.dateBlocks((blocks) => chain.blockDates.paceFor(timeline.present, blocks, primed));
  const unsettled = facts.flatMap((known, place) => {
    if (known instanceof RefundError) return [];
    const entry = { itemResults: findings[place] as ItemResults, facts: known, place };
    return isUnsettled(items[place]!, entry) ? entry : [];
  });
  if (unsettled.length) {
    const settled = await import("./follow-up.js")
      .then(({ followUp }) => followUp(unsettled, timeline))
      .catch(toRefundError);
    unsettled.forEach(
      ({ place }, index) => (facts[place] = settled instanceof RefundError ? settled : settled[index]!),
    );
  }
  onRead?.({ timeline, findings });
  const { head, now, live } = timeline.present;
  return {
    height: head.number,
    now: now * 1000,
    resolution: 1000,
    checkable: true,
    facts,
    ...(live && { live }),
    ...(pace && { pace }),
  };
}

/** Worth a second round trip: an escrow that may have closed, a no that may be for strangers, stock that may be a return. */
function isUnsettled(item: RefundItem, { itemResults, facts }: UnsettledItem): boolean {
  if (itemResults.contract.kind === "escrow") return facts.isHolder;
  if (facts.window?.status === "none") return !facts.used && !!ownerOf(itemResults) && itemResults.denials().length > 0;
  return !facts.window && !item.terms && isWithContract(itemResults);
}

/** Surveys the items and learns the present time, in one round trip. */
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
  return { timeline: new Timeline(present), findings };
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
