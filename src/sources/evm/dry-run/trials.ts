import type { Address } from "viem";
import { reasonOf } from "../../../state/from-facts.js";
import type { RefundOutlook, RefundSource, RefundTrial, RefundTrials } from "../../../state/source.js";
import { outlookOf, speaksForSale } from "../../../state/trials.js";
import type { RefundItem } from "../../../state/types.js";
import type { Chain, ChainFinder } from "../chain.js";
import { orRefundError } from "../read/read.js";
import { accountKey, NOBODY } from "../rpc/values.js";
import { type Candidate, isToken } from "./attempt.js";
import { type BulkCheck, checkInBulk, checkThoroughly } from "./bulk.js";
import { DryRunContext, readPinned } from "./context.js";
import { holderOf, type Subject, subjectsFor } from "./subjects.js";

type Offers = Parameters<NonNullable<RefundSource["dryRun"]>>[0];

/** A subject's return as its holder would make it, and as its next owner would. */
interface Checks {
  offer: Offers[number];
  subject: Subject;
  holder?: BulkCheck;
  nextOwner?: BulkCheck;
}

/** What returning each item would do. It takes one call if the items were just read and all pass. */
export async function dryRunOffers(
  chainOf: ChainFinder,
  offers: Offers,
  context: { account: string | null; height?: number },
): Promise<RefundTrials[]> {
  if (!offers.length) return [];
  const chain = chainOf(offers[0]!.item.chainId);
  const account = context.account ? accountKey(context.account) : null;
  const height = chain.memory.lowestHeight(context.height);
  const items = offers.map(({ item }): RefundItem => item);

  const subjects = await subjectsFor(chain, items, account);
  const byOffer = offers.map((offer, place) => subjects[place]!.map((subject) => checksOf(offer, subject, account)));
  const all = byOffer.flat();
  if (!all.length) return offers.map(() => ({}));

  const { timeline } = all
    .map(({ subject }) => subject)
    .reduce((a, b) => (b.timeline.present.now > a.timeline.present.now ? b : a));
  const run = new DryRunContext(chain, timeline, { height });
  await checkInBulk(
    run,
    all.flatMap(({ holder, nextOwner }) => [holder ?? [], nextOwner ?? []].flat()),
  );

  const open = byOffer.flatMap((each) => (each.some(isSettled) ? [] : each)).filter(({ offer }) => !offer.quick);
  if (open.length) await settle(chain, open, account, context.height);
  return byOffer.map((each) => {
    const trials = each.map(trialsOf);
    if (!each[0]?.subject.standsIn) return trials[0] ?? {};
    const passing = trials.find(({ holder, nextOwner }) => isPass(holder) || isPass(nextOwner));
    return passing ?? trials.find(({ holder }) => holder && speaksForSale(holder)) ?? {};
  });
}

/** What a buyer of the item can expect. */
export async function inspect(
  chainOf: ChainFinder,
  item: RefundItem,
  context: Parameters<typeof dryRunOffers>[2],
): Promise<RefundOutlook> {
  return outlookOf((await dryRunOffers(chainOf, [{ item, sale: "resale" }], context))[0]!);
}

/** A failure may be down to facts that have changed, so the thorough dry run starts from a fresh reading. */
async function settle(chain: Chain, open: readonly Checks[], account: Address | null, height?: number): Promise<void> {
  const items = open.map(({ subject }) => subject.item);
  const { run, timeline, findings } = await readPinned(chain, items, { account, height });
  open.forEach((checks, place) => {
    const fresh = orRefundError(findings[place]!, (itemResults) =>
      checksOf(checks.offer, { ...checks.subject, itemResults, timeline }, account),
    );
    const { holder, nextOwner } = fresh instanceof Error ? ({} as Partial<Checks>) : fresh;
    const isSame = holder?.candidate.account === checks.holder?.candidate.account;
    checks.holder = holder && { ...(isSame && checks.holder), ...holder };
    checks.nextOwner = nextOwner && { ...(isSame && checks.nextOwner), ...nextOwner };
  });
  await checkThoroughly(
    run,
    open.flatMap(({ holder }) => (isOpen(holder) ? holder! : [])),
  );
  await checkThoroughly(
    run,
    open.flatMap((each) => (needsNextOwner(each) && isOpen(each.nextOwner) ? each.nextOwner! : [])),
  );
}

function checksOf(offer: Checks["offer"], subject: Subject, account: Address | null): Checks {
  const candidate = holderOf(subject, account);
  if (!candidate) return { offer, subject };
  const { contract } = candidate.itemResults;
  const isOwn = candidate.account === account;
  const { resale = "transfers" } = contract.settings;
  const mayPassOn = isToken(contract) && resale === "transfers" && (offer.sale === "resale" || !isOwn);
  const next: Candidate = { ...candidate, seller: candidate.account, account: account && !isOwn ? account : NOBODY };
  return { offer, subject, holder: { candidate }, ...(mayPassOn && { nextOwner: { candidate: next } }) };
}

/** The holder may be an escrow or the seller, whose failure says nothing of a buyer's return. */
function needsNextOwner({ offer, holder }: Checks): boolean {
  const isOwn = holder?.candidate.account === holder?.candidate.itemResults.account;
  return offer.sale === "resale" || (!isOwn && !isPass(holder?.trial));
}

/** A trial transfer that fails proves nothing, and would fail again. */
function isOpen(check: BulkCheck | undefined): boolean {
  return !!check && !check.trial && !check.probed?.isUntransferred;
}

function isSettled(checks: Checks): boolean {
  return !isOpen(checks.holder) && !(needsNextOwner(checks) && isOpen(checks.nextOwner));
}

function isPass(trial: RefundTrial | undefined): boolean {
  return !!trial && "payout" in trial;
}

function trialsOf(checks: Checks): RefundTrials {
  const holder = checks.holder?.trial;
  const nextOwner = needsNextOwner(checks) ? nextOwnersTrial(checks) : undefined;
  return { ...(holder && { holder }), ...(nextOwner && { nextOwner }) };
}

function nextOwnersTrial({ subject, holder, nextOwner }: Checks): RefundTrial | undefined {
  const { resale } = subject.itemResults.contract.settings;
  const trial = nextOwner?.trial;
  if (resale === "ends") return { reason: "not-eligible" };
  if (resale === "transfers" && !isPass(trial)) return holder?.trial;
  if (!nextOwner?.isDoubtful) return trial;
  // The holder's own return shows whether the contract minds a probe.
  return (holder?.probed && !holder.probed.revert) || reasonOf(holder?.trial) === reasonOf(trial) ? trial : undefined;
}
