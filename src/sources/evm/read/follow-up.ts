// Loaded on demand: what is asked in further round trips, where a contract's views leave an item's state in doubt.

import { toRefundError } from "../../../state/error.js";
import { mapAtMost } from "../../pool.js";
import { call } from "../rpc/call.js";
import type { Moment } from "../time/clock.js";
import { askAsOwners } from "./as-owner.js";
import { awaitsCondition } from "./awaits-condition.js";
import { blankViewOf, type Doubt, mayHaveClaim } from "./facts.js";
import { findClaims } from "./find-claims.js";
import { findReturned } from "./find-returned.js";
import { holdingOf, type ItemResults, type Trial } from "./item-results.js";
import { groupByContract, refundMessage } from "./refund-call.js";
import type { Simulation } from "./scanner.js";
import { reopenIfPaid, tryRefunds } from "./try-refund.js";
import { trySales } from "./try-sale.js";

export { identifyByCode } from "./identify-by-code.js";
export { readPointers } from "./scanner.js";

const AT_ONCE = 3;

/** Notes what it finds on each item's results. A request that fails leaves an error on the items that needed it. */
export async function followUp(simulation: Simulation, doubts: Map<ItemResults, Doubt>, head: Moment): Promise<void> {
  const having = (doubt: Doubt): ItemResults[] => [...doubts.keys()].filter((item) => doubts.get(item) === doubt);
  const settle = async (items: ItemResults[], work: (items: ItemResults[]) => Promise<unknown>): Promise<unknown> =>
    items.length && work(items).catch((cause: unknown) => items.forEach((item) => (item.error = toRefundError(cause))));

  await Promise.all([
    settle(having("denied"), (tokens) => askAsOwners(simulation, tokens)),
    settle(having("escrow"), (escrows) => mapAtMost(AT_ONCE, escrows, (escrow) => askEscrow(simulation, escrow))),
    settle(having("closed"), (items) => reopenIfPaid(simulation, items, head)),
    settle(having("sale"), async (sales) =>
      (await trySales(simulation, sales)).forEach((trial, place) => (sales[place]!.sale = trial)),
    ),
    settle(having("no-window"), async (items) => {
      const groups = groupByContract(items);
      const trials = await tryRefunds(simulation, groups);
      groups.forEach((group, place) => group.forEach((item) => (item.trial = trialToKeep(item, trials[place]!))));
    }),
    mapAtMost(AT_ONCE, groupByContract(having("no-owner")), (group) =>
      settle(group, async (tokens) =>
        (await findReturned(tokens, head.number)).forEach((verdict, place) => (tokens[place]!.wasReturned = verdict)),
      ),
    ),
  ]);

  const blank = [...having("denied"), ...having("blank")].filter((token) => !token.error && blankViewOf(token));
  await mapAtMost(AT_ONCE, groupByContract(blank), (group) =>
    settle(group, async (tokens) => {
      const awaits = await awaitsCondition(simulation, tokens[0]!, blankViewOf(tokens[0]!)!);
      for (const token of tokens) token.awaitsCondition = awaits;
    }),
  );

  const owed = [...doubts.keys()].filter((item) => !item.error && mayHaveClaim(item));
  await settle(owed, async (items) => {
    for (const [item, claim] of await findClaims(simulation, items)) item.claim = claim;
  });
}

/** Under a marketplace's own dialect for a plain return, a refusal is left to the dry run, which has its `errors`. */
function trialToKeep({ contract: { dialect, settings } }: ItemResults, trial: Trial): Trial | undefined {
  const isPlain = !dialect!.isBuiltIn && !dialect!.item && !dialect!.claim.length && !settings.refundContract;
  return isPlain && trial === "shut" ? undefined : trial;
}

/** An escrow that shows no window is open only to an account that it would give something back to. */
async function askEscrow({ chain, block }: Simulation, itemResults: ItemResults): Promise<void> {
  const least = { itemResults, quantity: holdingOf(itemResults).divisible!.quantity ?? 1n };
  itemResults.trial = "shut";
  for (const signature of itemResults.contract.dialect!.refund) {
    const message = refundMessage(signature, [least], itemResults.account!);
    const result = message && (await call(chain.client, message, block));
    const saysFalse = result && /^0x0{64}$/.test(result.data);
    if (result?.ok && !saysFalse) return void (itemResults.trial = "open");
  }
}
