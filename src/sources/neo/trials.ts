import { RefundError } from "../../state/error.js";
import type { RefundSource, RefundTrial, RefundTrials } from "../../state/source.js";
import { mapAtMost } from "../pool.js";
import { AT_ONCE, type Chain } from "./chain.js";
import { amountsOf, dryRunAlone, dryRunAsHolder, orderOf, outcomeOf, type Pass, type Refusal } from "./dry-run.js";
import type { Hash } from "./identity.js";
import { measure, type TrialOrder } from "./measure.js";
import { type Finding, readItems } from "./read.js";
import { amountOf } from "./units.js";

type Offers = Parameters<NonNullable<RefundSource["dryRun"]>>[0];
type Outcome = Pass | Refusal | undefined;

interface Attempt {
  finding: Finding;
  order: TrialOrder;
  quick?: boolean;
}

const STRANGER = `0x${"5e".repeat(20)}`;
// A transaction has 16 signers at most, and one of them may be the next owner.
const ORDERS_PER_SCRIPT = 15;

/** Dry-runs each item's return by its holder and, for a resale or where a stranger is refused, by the next owner. */
export async function dryRunOffers(
  chain: Chain,
  offers: Offers,
  { account, height }: { account: Hash | null; height?: number },
): Promise<RefundTrials[]> {
  const items = offers.map(({ item }) => item);
  const { findings } = await readItems(chain, items, account, height);
  const own = offers.map(({ quick }, index): Attempt | undefined => {
    const finding = findings[index]!;
    if (finding instanceof RefundError || !finding.holder || finding.facts.window?.status !== "open") return undefined;
    return { finding, order: orderOf(chain, finding), quick };
  });
  const holders = await tryAll(chain, own, height, ({ finding }) => dryRunAsHolder(chain, finding, { height }));

  const resold = own.map((attempt, index): Attempt | undefined => {
    const outcome = holders[index];
    const isPaid = outcome && "order" in outcome;
    if (!attempt || (offers[index]!.sale !== "resale" && (isPaid || attempt.finding.facts.isHolder))) return undefined;
    const order = isPaid ? outcome.order : attempt.order;
    const buyer = account && account !== order.account ? account : STRANGER;
    return { ...attempt, order: { ...order, account: buyer, seller: order.account } };
  });
  const nextOwners = await tryAll(chain, resold, height, ({ finding, order }) =>
    dryRunAlone(chain, finding, order, height),
  );

  return mapAtMost(1, own, async (attempt, index) => ({
    holder: attempt && (await trialOf(chain, attempt.finding, holders[index])),
    nextOwner: attempt && (await trialOf(chain, attempt.finding, nextOwners[index])),
  }));
}

/** Many to a script. A return that fails there may only have met what the earlier ones left, so it is tried alone. */
async function tryAll(
  chain: Chain,
  attempts: (Attempt | undefined)[],
  height: number | undefined,
  tryAlone: (attempt: Attempt) => Promise<Outcome>,
): Promise<Outcome[]> {
  const wanted = attempts.filter((attempt) => !!attempt);
  const passes = new Map<Attempt, Pass>();
  const scripts = Array.from({ length: Math.ceil(wanted.length / ORDERS_PER_SCRIPT) }, (_, place) =>
    wanted.slice(place * ORDERS_PER_SCRIPT, (place + 1) * ORDERS_PER_SCRIPT),
  );
  await mapAtMost(AT_ONCE, scripts, async (batch) => {
    const orders = batch.map(({ order }) => order);
    const measured = await measure(chain, orders, height);
    batch.forEach((attempt, index) => {
      const measurement = typeof measured === "string" ? undefined : measured[index];
      const outcome = measurement && outcomeOf(attempt.finding, attempt.order, measurement);
      if (outcome && "order" in outcome && !outcome.isIdUnseen) passes.set(attempt, outcome);
    });
  });
  return mapAtMost(
    AT_ONCE,
    attempts,
    async (attempt) => attempt && (passes.get(attempt) ?? (attempt.quick ? undefined : tryAlone(attempt))),
  );
}

async function trialOf(chain: Chain, finding: Finding, outcome: Outcome): Promise<RefundTrial | undefined> {
  if (!outcome || "reason" in outcome) return outcome;
  const { payout, quoted } = await amountsOf(chain, finding, outcome);
  const quantity = amountOf(chain, finding.contract, BigInt(outcome.order.quantity ?? 0));
  return { payout: payout && { ...payout, quantity }, quoted: quoted && { ...quoted, quantity } };
}
