import { RefundError } from "../../state/error.js";
import type { RefundSource, RefundTrial, RefundTrials } from "../../state/source.js";
import { mapAtMost } from "../pool.js";
import { AT_ONCE, type Chain } from "./chain.js";
import { amountOf } from "./contracts.js";
import {
  amountsOf,
  dryRunAlone,
  dryRunAsHolder,
  type DryRunInvocation,
  invocationOf,
  measure,
  outcomeOf,
  type Pass,
  type Refusal,
} from "./dry-run.js";
import type { Hash } from "./identifiers.js";
import { type ItemReading, readItems } from "./read.js";

type Offers = Parameters<NonNullable<RefundSource["dryRun"]>>[0];
type Outcome = Pass | Refusal | undefined;

interface Attempt {
  reading: ItemReading;
  invocation: DryRunInvocation;
  quick?: boolean;
}

const STRANGER = `0x${"5e".repeat(20)}`;
// A transaction has 16 signers at most, and one of them may be the next owner.
const RETURNS_PER_SCRIPT = 15;

/** Dry-runs each item's return by its holder and, for a resale or where a stranger is refused, by the next owner. */
export async function dryRunOffers(
  chain: Chain,
  offers: Offers,
  { account, height }: { account: Hash | null; height?: number },
): Promise<RefundTrials[]> {
  const items = offers.map(({ item }) => item);
  const { readings } = await readItems(chain, items, account, height);
  const own = offers.map(({ quick }, index): Attempt | undefined => {
    const reading = readings[index]!;
    if (reading instanceof RefundError || !reading.holder || reading.facts.window?.status !== "open") return undefined;
    return { reading, invocation: invocationOf(chain, reading), quick };
  });
  const holders = await tryAll(chain, own, height, ({ reading }) => dryRunAsHolder(chain, reading, { height }));

  const resold = own.map((attempt, index): Attempt | undefined => {
    const outcome = holders[index];
    const isPaid = outcome && "invocation" in outcome;
    if (!attempt || (offers[index]!.sale !== "resale" && (isPaid || attempt.reading.facts.isHolder))) return undefined;
    const invocation = isPaid ? outcome.invocation : attempt.invocation;
    const buyer = account && account !== invocation.account ? account : STRANGER;
    return { ...attempt, invocation: { ...invocation, account: buyer, seller: invocation.account } };
  });
  const nextOwners = await tryAll(chain, resold, height, ({ reading, invocation }) =>
    dryRunAlone(chain, reading, invocation, height),
  );
  const unproven = await findUnproven(chain, nextOwners, height);

  return mapAtMost(1, own, async (attempt, index) => ({
    holder: attempt && (await trialOf(chain, attempt.reading, holders[index])),
    nextOwner:
      attempt &&
      (await trialOf(chain, attempt.reading, unproven.has(nextOwners[index]) ? undefined : nextOwners[index])),
  }));
}

/**
 * The transfer needs the seller's witness, which the return then has too. Where a contract also pays with no other,
 * it may have been the seller's that counted, so its passes prove nothing of a next owner.
 */
async function findUnproven(chain: Chain, outcomes: Outcome[], height: number | undefined): Promise<Set<Outcome>> {
  const passes = outcomes.filter((outcome) => !!outcome && "invocation" in outcome);
  const samples = new Map(passes.map(({ invocation }) => [invocation.contract, invocation]));
  const lenient = await mapAtMost(AT_ONCE, [...samples.values()], async (invocation) => {
    const measured = await measure(chain, [invocation], height, [invocation.seller!]);
    return typeof measured !== "string" && measured[0]?.taken ? invocation.contract : undefined;
  });
  return new Set(passes.filter(({ invocation }) => lenient.includes(invocation.contract)));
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
  const scripts = Array.from({ length: Math.ceil(wanted.length / RETURNS_PER_SCRIPT) }, (_, place) =>
    wanted.slice(place * RETURNS_PER_SCRIPT, (place + 1) * RETURNS_PER_SCRIPT),
  );
  await mapAtMost(AT_ONCE, scripts, async (batch) => {
    const invocations = batch.map(({ invocation }) => invocation);
    const measured = await measure(chain, invocations, height);
    batch.forEach((attempt, index) => {
      const measurement = typeof measured === "string" ? undefined : measured[index];
      const outcome = measurement && outcomeOf(attempt.reading, attempt.invocation, measurement);
      if (outcome && "invocation" in outcome && !outcome.isIdUnseen) passes.set(attempt, outcome);
    });
  });
  return mapAtMost(
    AT_ONCE,
    attempts,
    async (attempt) => attempt && (passes.get(attempt) ?? (attempt.quick ? undefined : tryAlone(attempt))),
  );
}

async function trialOf(chain: Chain, reading: ItemReading, outcome: Outcome): Promise<RefundTrial | undefined> {
  if (!outcome || "reason" in outcome) return outcome;
  const { payout, quoted } = await amountsOf(chain, reading, outcome);
  const quantity = amountOf(chain, reading.contract, BigInt(outcome.invocation.quantity ?? 0));
  return { payout: payout && { ...payout, quantity }, quoted: quoted && { ...quoted, quantity } };
}
