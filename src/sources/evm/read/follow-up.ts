import type { Address } from "viem";
import type { RefundFacts } from "../../../state/source.js";
import { mapAtMost } from "../../pool.js";
import { call } from "../rpc/call.js";
import { refundMessage } from "./refund-call.js";
import type { Timeline } from "../time/timeline.js";
import { recallOrAskAsOwners } from "./as-owner.js";
import type { ItemResults } from "./item-results.js";
import { factsOf } from "./facts.js";
import { isReturnLogged } from "./refund-logs.js";

/** An item whose views leave its state open to doubt. */
export interface UnsettledItem {
  itemResults: ItemResults;
  facts: RefundFacts;
}

const AT_ONCE = 3;

/** Better facts for these items, at the cost of a second round trip. */
export async function followUp(unsettled: readonly UnsettledItem[], timeline: Timeline): Promise<RefundFacts[]> {
  const denied = new Map<Address, ItemResults[]>();
  for (const { itemResults, facts } of unsettled) {
    const { kind, address } = itemResults.contract;
    if (kind === "escrow" || !facts.window) continue;
    if (!denied.has(address)) denied.set(address, []);
    denied.get(address)!.push(itemResults);
  }
  await mapAtMost(AT_ONCE, [...denied.values()], (tokens) => recallOrAskAsOwners(tokens, timeline.block));

  return mapAtMost(AT_ONCE, unsettled, async (entry) => {
    if (entry.itemResults.contract.kind === "escrow") return askEscrow(entry, timeline);
    return entry.facts.window ? factsOf(entry.itemResults, timeline) : askHistory(entry);
  });
}

/** An escrow that shows no window is open only to an account that it would give something back to. */
async function askEscrow({ itemResults, facts }: UnsettledItem, timeline: Timeline): Promise<RefundFacts> {
  const showsWindow = (["deadline", "active", "ended"] as const).some((role) => itemResults.value(role) !== undefined);
  if (showsWindow || facts.window?.status !== "open" || facts.window.opens !== undefined) return facts;

  const { chain, dialect } = itemResults.contract;
  const least = { itemResults, quantity: facts.returnable?.value ?? 1n };
  for (const signature of dialect!.refund) {
    const message = refundMessage(signature, [least], itemResults.account!);
    const result = message && (await call(chain.client, message, timeline.block));
    const saysFalse = result && /^0x0{64}$/.test(result.data);
    if (result?.ok && !saysFalse) return { ...facts, personal: true };
  }
  return { window: null, isHolder: !!facts.returnable, personal: true };
}

/** A token that its contract holds, with no record left, is unsold stock unless its return was logged. */
async function askHistory({ itemResults: { contract, id }, facts }: UnsettledItem): Promise<RefundFacts> {
  const wasReturned = id !== undefined && (await isReturnLogged(contract, id));
  return wasReturned ? { window: { status: "none", deadline: null }, isHolder: false, used: true } : facts;
}
