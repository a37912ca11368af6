import { payoutWarnings, totalByCurrency } from "../state/payout.js";
import type { RefundAmount, RefundCall, RefundItem, RefundPlan } from "../state/types.js";
import { formatAmount } from "./amount.js";
import { fill, formatCount } from "./format.js";
import { untrusted } from "./untrusted.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

export interface PlanText {
  warnings: string[];
  returnable: { item: RefundItem; name: string; amount?: string }[];
  refused: { item: RefundItem; name: string; reason: string }[];
  /** One for each currency, and one more if part of the payout could not be measured. */
  totals: string[];
  /** What the seller lists, where the return pays less. */
  listed: string[];
  fees: string[];
  next: string[];
}

export function describePlan({ calls, refused, warnings }: RefundPlan, wording: RefundWording = {}): PlanText {
  const words = wordsOf(wording);
  const totalOf = (amounts: (RefundAmount | null | undefined)[]): string[] =>
    totalByCurrency(amounts).map((total) => formatAmount(total, wording));
  const warningWords = {
    "pays-less": words.warningPaysLess,
    "pays-elsewhere": words.warningPaysElsewhere,
    "pays-other-currency": words.warningPaysOtherCurrency,
    "partly-measured": words.warningPartlyMeasured,
    unmeasured: words.warningUnmeasured,
    "fee-exceeds-refund": words.warningFeeExceedsRefund,
  };
  const isAssured = !warnings.includes("unmeasured") && !warnings.includes("pays-elsewhere");
  return {
    warnings: warnings.map((warning) => warningWords[warning]),
    returnable: calls.flatMap((call) =>
      call.lines.map(({ item }) => ({ item, name: describeItem(item, wording), amount: describeShare(call, wording) })),
    ),
    refused: refused.map(({ line: { item }, reason }) => ({
      item,
      name: describeItem(item, wording),
      reason: describeReason(reason, wording),
    })),
    totals: [
      ...totalOf(calls.map(({ payout }) => payout)),
      ...(calls.every(({ payout }) => payout) ? [] : [words.amountUnknown]),
    ],
    listed:
      warnings.includes("pays-less") && calls.every(({ quoted }) => quoted)
        ? totalOf(calls.map(({ quoted }) => quoted))
        : [],
    // A sum of some of the fees would read as all of them.
    fees: totalOf(calls.every(({ fee }) => fee) ? calls.map(({ fee }) => fee) : []).map((amount) =>
      fill(words.aboutAmount, { amount }),
    ),
    next: describeNextSteps(wording, calls.length).slice(0, isAssured ? undefined : -1),
  };
}

/** What one line of several pays, marked where a warning is about it. A batch's sum belongs to no one line. */
function describeShare(call: RefundCall, wording: RefundWording): string | undefined {
  const words = wordsOf(wording);
  if (!call.payout) return words.amountUnknown;
  if (call.lines.length > 1) return undefined;
  const amount = formatAmount(call.payout, wording);
  const isShort = payoutWarnings(call).includes("pays-less");
  return isShort ? `${amount} · ${words.listedRefund} ${formatAmount(call.quoted!, wording)}` : amount;
}

export function describeNextSteps(wording: RefundWording, signatures = 1): string[] {
  const words = wordsOf(wording);
  const approve =
    signatures > 1 ? fill(words.nextApproveEach, { count: formatCount(signatures, wording) }) : words.nextApprove;
  return [approve, words.nextGoesBack, words.nextPaid];
}

export function describeItem(item: Partial<RefundItem> | undefined, wording: RefundWording): string {
  const words = wordsOf(wording);
  const name = item?.name && untrusted(item.name, 200);
  // A long or hexadecimal id tells a buyer nothing.
  const id = `${item?.tokenId}`.trim();
  return name || (/^\d{1,12}$/.test(id) ? fill(words.numberedItem, { id }) : words.unnamedItem);
}
