import type { RefundTrial, RefundTrials } from "../state/source.js";
import { reasonOf } from "../state/reason-of.js";
import type { Check, Entry } from "./entry.js";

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
