import type { RefundOutlook, RefundSource, RefundTrials } from "../state/source.js";
import type { RefundPlan, RefundSale } from "../state/types.js";
import { hasButton } from "./check.js";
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
