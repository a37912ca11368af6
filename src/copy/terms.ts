import { blockerOf, isRefundable, isRefusedForGood, knownState, opensOf } from "../state/select.js";
import type { RefundDeadline, RefundDisplayState, RefundResale } from "../state/types.js";
import { standingOf } from "./badge.js";
import { formatAmount } from "./amount.js";
import { fill, formatDate, formatUnit } from "./format.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

type DatedKey = "termsUntil" | "termsYoursUntil" | "termsOpensOn" | "termsEndsOn" | "termsClosedOn";

/** The terms in full sentences, the main one first. */
export function describeTerms(state: RefundDisplayState, wording: RefundWording): string[] {
  const words = wordsOf(wording);
  if (typeof state === "string") return [state === "loading" ? words.loading : words.termsUnavailable];
  if (state.restUnknown) return [words.termsUnavailable];
  if (state.status === "pending") return [state.step === "completed" ? words.termsReturned : words.termsPending];

  const { deadline, days } = state.window;
  const opens = opensOf(state);
  const dated = (key: DatedKey, { at, estimated }: RefundDeadline): string =>
    fill(words[estimated ? (`${key}About` as const) : key], { date: formatDate(at, "exact", wording) });
  const standing = standingOf(state);
  if (standing === "closed") return [deadline ? dated("termsClosedOn", deadline) : words.termsClosed];
  if (standing === "none") {
    return ["reason" in state && state.reason === "already-used" ? words.reasonAlreadyUsed : words.termsFinalSale];
  }

  if (isRefusedForGood(state)) return [describeReason(blockerOf(state), wording)];

  const sentences: string[] = [];
  const blocker = opens === undefined && blockerOf(state);
  if (opens !== undefined) {
    sentences.push(opens ? dated("termsOpensOn", opens) : words.termsOpensOnCondition);
    if (deadline) sentences.push(dated("termsEndsOn", deadline));
  } else if (deadline) sentences.push(dated(state.isHolder && !blocker ? "termsYoursUntil" : "termsUntil", deadline));
  else if (days) sentences.push(fill(words.termsDays, { duration: formatUnit(days, "days", wording) }));
  else sentences.push(words.termsNoDate);

  if (blocker) return [describeReason(blocker, wording), ...sentences];
  if (deadline?.estimated || opens?.estimated) sentences.push(words.termsEstimated);
  if (state.quote?.value) sentences.push(fill(words.termsQuote, { amount: formatAmount(state.quote, wording) }));
  return [...sentences, words.termsFee];
}

/** What a change of hands does to the right to return. Empty where there is no such right to speak of. */
export function describeResale(
  state: RefundDisplayState,
  { resale, audience = "buyer" }: { resale: RefundResale; audience?: "buyer" | "seller" },
  wording: RefundWording = {},
): string[] {
  const known = knownState(state);
  const mayOpen = known?.status === "open" && known.window.opens !== undefined;
  if (!known || !(isRefundable(known) || mayOpen)) return [];
  const words = wordsOf(wording);
  if (audience === "seller") {
    return [{ transfers: words.sellingTransfers, ends: words.sellingEnds, unknown: words.sellingUnknown }[resale]];
  }
  if (resale === "ends") return [words.resaleEnds];
  const amount = known.quote?.value && !known.returnable ? formatAmount(known.quote, wording) : undefined;
  return [
    resale === "transfers" ? words.resaleTransfers : words.resaleUnknown,
    amount ? fill(words.resaleOriginalAmountOf, { amount }) : words.resaleOriginalAmount,
  ];
}
