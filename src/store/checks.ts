import { reasonOf } from "../state/from-facts.js";
import type { RefundOutlook, RefundSource, RefundTrial, RefundTrials } from "../state/source.js";
import type { RefundPlan, RefundSale } from "../state/types.js";
import type { Check, Entry } from "./entry.js";

export interface Offer {
  entry: Entry;
  sale?: RefundSale;
  quick?: boolean;
  /** The connected account holds it and needs an answer, if only from `prepare`. */
  asHolder: boolean;
}

/** Nothing where the request failed. */
export type Answer = Pick<Check, "trials" | "passedOver" | "failed"> | undefined;

const OLD_AFTER = 120_000;

export function isHeld({ account, facts }: Entry): boolean {
  return !!account && !!facts?.isHolder;
}

export function isInView(entry: Entry): boolean {
  return entry.viewers().some(({ checks }) => checks);
}

export function hasButton(entry: Entry): boolean {
  return entry.viewers().some(({ buttons }) => buttons);
}

export function isOnResale(entry: Entry): boolean {
  return entry.viewers().some(({ sale, checks }) => checks && sale === "resale");
}

export function isRefused({ check }: Entry): boolean {
  return reasonsOf(check?.trials).some(Boolean);
}

/** A refusal shows in lists too, and may be why a card is out of view. */
export function isOnShow(entry: Entry): boolean {
  return isInView(entry) || isRefused(entry);
}

/** Whether the entry lacks the dry run that its viewers want. */
export function isLacking(entry: Entry): boolean {
  const { check } = entry;
  if (!check || check.renewing) return true;
  return (!check.forResale && isOnResale(entry)) || (!!check.passedOver && isHeld(entry) && hasButton(entry));
}

export function isOld({ check, height }: Entry): boolean {
  return height > check!.height || performance.now() - check!.at > OLD_AFTER;
}

export function hasNewQuote({ check, facts }: Entry): boolean {
  const old = check!.facts;
  return facts?.quote?.value !== old.quote?.value || facts?.returnable?.value !== old.returnable?.value;
}

export function reasonsOf(trials: RefundTrials | undefined): unknown[] {
  return [reasonOf(trials?.holder), reasonOf(trials?.nextOwner)];
}

/**
 * A new check, with what still stands of the last. One that tells nothing takes a button away, and no more.
 * One that is `partial` did not try to answer all that the last one did.
 */
export function mergeCheck(entry: Entry, check: Check, partial = false): Check {
  const old = entry.check?.trials;
  const stands = (trial: RefundTrial | undefined): RefundTrial | undefined =>
    partial || reasonOf(trial) || (check.failed && !isHeld(entry)) ? trial : undefined;
  const { holder = stands(old?.holder) } = check.trials;
  // The two are read together: a next owner who was refused beside the holder says nothing once the holder is paid.
  const isHolderSame = reasonOf(holder) === reasonOf(old?.holder);
  const { nextOwner = isHolderSame ? stands(old?.nextOwner) : undefined } = check.trials;
  const forResale = check.forResale && (!partial || isHolderSame || !!nextOwner);
  return { ...check, forResale, trials: { holder, nextOwner } };
}

/** Puts the offers to the source, in bulk where it can answer so. Never rejects. */
export async function askTrials(
  source: RefundSource,
  offers: readonly Offer[],
  context: { account: string | null; height?: number },
  report: (cause: unknown) => void,
): Promise<Answer[]> {
  const failed = (cause: unknown): undefined => void report(cause);
  const inBulk = source.dryRun ? offers.filter(({ entry, asHolder }) => entry.checkable || asHolder) : [];
  const askInBulk = async (): Promise<RefundTrials[]> =>
    source.dryRun!(
      inBulk.map(({ entry, sale, quick }) => ({ item: entry.item, sale, quick })),
      context,
    );
  const bulk = inBulk.length ? await askInBulk().catch(failed) : [];

  async function answer(offer: Offer): Promise<Answer> {
    const { entry, sale, quick, asHolder } = offer;
    const place = inBulk.indexOf(offer);
    if (place >= 0 && !bulk) return undefined;
    const inspect = !source.dryRun && (sale || (!asHolder && hasButton(entry))) ? source.inspect : undefined;
    if (place < 0 && !inspect && !asHolder) return { trials: {}, passedOver: true };

    const trials = inspect ? trialsOfOutlook(await inspect(entry.item, context), sale) : (bulk?.[place] ?? {});
    if (!asHolder || (place >= 0 && (trials.holder || quick))) return { trials };
    const plan = await source.prepare([{ item: entry.item }], { ...context, account: context.account! });
    return { trials: { ...trials, ...trialsOfPlan(plan, entry) } };
  }

  // In turn, because each `prepare` costs several calls.
  const answers: Answer[] = [];
  for (const offer of offers) answers.push(await answer(offer).catch(failed));
  return answers;
}

export function trialsOfPlan({ calls: [call], refused: [refusal] }: RefundPlan, { facts }: Entry): RefundTrials {
  if (refusal) return { holder: { reason: refusal.reason, cause: refusal.cause } };
  if (!call) return {};
  const { payout, quoted, lines } = call;
  const quantity = facts?.returnable && { ...facts.returnable, value: lines[0]?.quantity ?? facts.returnable.value };
  const forQuantity = quantity && { quantity };
  return {
    holder: { payout: payout && { ...payout, ...forQuantity }, quoted: quoted && { ...quoted, ...forQuantity } },
  };
}

/** An outlook has no sums, so a return that pays counts as one that passes. */
function trialsOfOutlook({ resale, pays }: RefundOutlook, sale?: RefundSale): RefundTrials {
  const holder = pays === undefined ? undefined : pays ? { payout: null } : { reason: "seller-cannot-pay" as const };
  if (resale === "ends" && sale === "resale") return { holder, nextOwner: { reason: "not-eligible" } };
  return { holder, nextOwner: resale === "transfers" ? (holder ?? { payout: null }) : undefined };
}
