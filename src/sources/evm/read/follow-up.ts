import type { Address } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import type { RefundItem } from "../../../state/types.js";
import { mapAtMost } from "../../pool.js";
import { call } from "../attempt.js";
import { candidateOf, refundMessage } from "../dry-run/candidate.js";
import type { Timeline } from "../time/timeline.js";
import { recallOrAskAsOwners } from "./as-owner.js";
import type { Evidence } from "./evidence.js";
import { factsOf } from "./facts.js";
import { isReturnLogged } from "./refund-logs.js";

/** An item whose views leave its state open to doubt. */
export interface Doubt {
  item: RefundItem;
  evidence: Evidence;
  facts: RefundFacts;
}

const AT_ONCE = 3;

/** Better facts for these items, at the cost of a second round trip. */
export async function followUp(doubts: readonly Doubt[], timeline: Timeline): Promise<RefundFacts[]> {
  const denied = new Map<Address, Evidence[]>();
  for (const { evidence, facts } of doubts) {
    const { kind, address } = evidence.contract;
    if (kind === "escrow" || !facts.window) continue;
    if (!denied.has(address)) denied.set(address, []);
    denied.get(address)!.push(evidence);
  }
  await mapAtMost(AT_ONCE, [...denied.values()], (tokens) => recallOrAskAsOwners(tokens, timeline.block));

  return mapAtMost(AT_ONCE, doubts, async (doubt) => {
    if (doubt.evidence.contract.kind === "escrow") return askEscrow(doubt, timeline);
    return doubt.facts.window ? factsOf(doubt.evidence, timeline) : askHistory(doubt);
  });
}

/** An escrow that shows no window is open only to an account that it would give something back to. */
async function askEscrow({ item, evidence, facts }: Doubt, timeline: Timeline): Promise<RefundFacts> {
  const showsWindow = (["deadline", "active", "ended"] as const).some((role) => evidence.value(role) !== undefined);
  if (showsWindow || facts.window?.status !== "open" || facts.window.opens !== undefined) return facts;

  const { chain, dialect } = evidence.contract;
  const least = { ...candidateOf({ item }, evidence, timeline), quantity: facts.returnable?.value ?? 1n };
  for (const signature of dialect!.refund) {
    const message = refundMessage(signature, [least], evidence.account!);
    const result = message && (await call(chain.client, message, timeline.block));
    const saysFalse = result && /^0x0{64}$/.test(result.data);
    if (result?.ok && !saysFalse) return { ...facts, personal: true };
  }
  return { window: null, isHolder: !!facts.returnable, personal: true };
}

/** A token that its contract holds, with no record left, is unsold stock unless its return was logged. */
async function askHistory({ evidence: { contract, id }, facts }: Doubt): Promise<RefundFacts> {
  const wasReturned = id !== undefined && (await isReturnLogged(contract, id));
  return wasReturned ? { window: { status: "none", deadline: null }, isHolder: false, used: true } : facts;
}
