import type { Address } from "viem";
import { RefundError, toRefundError } from "../../../state/error.js";
import type { RefundReading } from "../../../state/source.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain } from "../chain.js";
import { Timeline } from "../time/timeline.js";
import type { Evidence } from "./evidence.js";
import { factsOf } from "./facts.js";
import type { Doubt } from "./follow-up.js";
import { isWithContract, ownerOf } from "./holding.js";
import { survey, type Survey, type SurveyOptions } from "./survey.js";

export interface Examination {
  timeline: Timeline;
  findings: Survey["findings"];
}

export async function read(
  chain: Chain,
  items: readonly RefundItem[],
  account: Address | null,
): Promise<RefundReading> {
  const primed = chain.pacer.prime();
  const { timeline, findings } = await examine(chain, items, { account });
  const facts = findings.map((finding) => orRefundError(finding, (evidence) => factsOf(evidence, timeline)));
  const pace = await timeline.dateBlocks((blocks) => chain.pacer.paceFor(timeline.present, blocks, primed));
  const doubts = facts.flatMap((known, place) => {
    if (known instanceof RefundError) return [];
    const doubt = { item: items[place]!, evidence: findings[place] as Evidence, facts: known, place };
    return isUnsettled(doubt) ? doubt : [];
  });
  if (doubts.length) {
    const settled = await import("../second-trip.js")
      .then(({ followUp }) => followUp(doubts, timeline))
      .catch(toRefundError);
    doubts.forEach(({ place }, index) => (facts[place] = settled instanceof RefundError ? settled : settled[index]!));
  }
  const { head, now, live } = timeline.present;
  return {
    height: head.number,
    now: now * 1000,
    resolution: 1000,
    facts,
    ...(live && { live }),
    ...(pace && { pace }),
  };
}

/** Worth a second round trip: an escrow that may have closed, a no that may be for strangers, stock that may be a return. */
function isUnsettled({ item, evidence, facts }: Doubt): boolean {
  if (evidence.contract.kind === "escrow") return facts.isHolder;
  if (facts.window?.status === "none") return !facts.used && !!ownerOf(evidence) && evidence.denials().length > 0;
  return !facts.window && !item.terms && isWithContract(evidence);
}

/** Surveys the items and learns the present time, in one round trip. */
export async function examine(
  chain: Chain,
  items: readonly RefundItem[],
  options: SurveyOptions,
): Promise<Examination> {
  const presentAt = chain.clock.start();
  const { head, findings } = await survey(chain, items, options);
  const present = await presentAt(head);

  // A flag that the contract works out from the time is as old as the head.
  const stale = present.isIdle ? findings.flatMap((finding, place) => (hasTimedFlag(finding) ? place : [])) : [];
  if (stale.length) {
    const staleItems = stale.map((place) => items[place]!);
    const fresh = await survey(chain, staleItems, { ...options, block: "pending" });
    stale.forEach((place, index) => (findings[place] = fresh.findings[index]!));
  }
  return { timeline: new Timeline(present), findings };
}

function hasTimedFlag(finding: Evidence | RefundError): boolean {
  if (finding instanceof RefundError) return false;
  const { active, started, ended, eligible } = finding.contract.views;
  return !!(active ?? started ?? ended ?? eligible);
}

/** Draws a conclusion from one finding, so that an item that settles nothing fails alone. */
export function orRefundError<Result>(
  finding: Evidence | RefundError,
  conclude: (evidence: Evidence) => Result,
): Result | RefundError {
  try {
    return finding instanceof RefundError ? finding : conclude(finding);
  } catch (error) {
    if (error instanceof RefundError) return error;
    throw error;
  }
}
