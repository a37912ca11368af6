import { payoutWarnings, totalByCurrency } from "../state/plan.js";
import type { RefundAction, RefundAmount, RefundCall, RefundItem, RefundPlan, RefundRules } from "../state/types.js";
import { formatAmount } from "./amount.js";
import { fill, formatCount, formatDate } from "./format.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { untrusted } from "./untrusted.js";
import { wordsOf } from "./words.js";

export interface PlanText {
  warnings: string[];
  returnable: { item: RefundItem; name: string; amount?: string }[];
  refused: { item: RefundItem; name: string; reason: string }[];
  /** One for each currency, and one more if part of the payout could not be measured. */
  totals: string[];
  /** What the seller lists, where the return pays less or in another currency. */
  listed: string[];
  fees: string[];
  next: string[];
}

/**
 * A plan in the buyer's words, for a dialog of your own.
 *
 * @example
 * const { totals, warnings, next } = describePlan(await refunds.preview([{ item }]));
 */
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
      ...totalByCurrency(calls.map(({ payout }) => payout)).map((total) => {
        const falls = calls.some(({ atLeast, payout }) => atLeast && payout?.currency === total.currency);
        return describeSum(total, falls, wording);
      }),
      ...(calls.every(({ payout }) => payout) ? [] : [words.amountUnknown]),
    ],
    listed:
      (warnings.includes("pays-less") || warnings.includes("pays-other-currency")) &&
      calls.every(({ quoted }) => quoted)
        ? totalOf(calls.map(({ quoted }) => quoted))
        : [],
    // A sum of some of the fees would read as all of them.
    fees: totalOf(calls.every(({ fee }) => fee) ? calls.map(({ fee }) => fee) : []).map((amount) =>
      fill(calls.some(({ sponsored }) => sponsored) ? words.feeMayBeCovered : words.aboutAmount, { amount }),
    ),
    next: describeNextSteps(wording, calls, isAssured),
  };
}

/** What one line of several pays, marked where a warning is about it. A batch's sum belongs to no one line. */
function describeShare(call: RefundCall, wording: RefundWording): string | undefined {
  const words = wordsOf(wording);
  if (!call.payout) return words.amountUnknown;
  if (call.lines.length > 1) return undefined;
  const amount = describeSum(call.payout, !!call.atLeast, wording);
  const isShort = payoutWarnings(call).includes("pays-less");
  return isShort ? `${amount} · ${words.listedRefund} ${formatAmount(call.quoted!, wording)}` : amount;
}

function describeSum(sum: RefundAmount, atLeast: boolean, wording: RefundWording): string {
  const amount = formatAmount(sum, wording);
  return atLeast ? fill(wordsOf(wording).atLeastAmount, { amount }) : amount;
}

type CallShape = Partial<Pick<RefundCall, "actions" | "item" | "claimableAt" | "lines">>;

/** What will happen, as far as an item's rules tell before there is a plan. */
export function describeExpectedSteps(wording: RefundWording, { item, paidLater }: RefundRules = {}): string[] {
  return describeNextSteps(wording, [{ item, ...(paidLater && { actions: ["return", "claim"] }) }]);
}

/** All that will happen to any of the calls, in order. `isAssured`: the dry run saw the account paid. */
export function describeNextSteps(
  wording: RefundWording,
  calls: readonly CallShape[] = [],
  isAssured = true,
): string[] {
  const words = wordsOf(wording);
  const shapes = (calls.length ? calls : [{}]).map((call: CallShape) => ({
    ...call,
    actions: call.actions ?? ["return"],
  }));
  const having = (action: RefundAction): typeof shapes => shapes.filter(({ actions }) => actions.includes(action));
  const returns = having("return");
  const claims = having("claim");
  const fates = { voided: words.nextVoided, kept: words.nextKept, none: words.nextNoItem, leaves: words.nextGoesBack };
  // A claim that comes later is not among the prompts that follow now.
  const prompts = shapes.reduce(
    (sum, { actions, claimableAt }) => sum + actions.length - Number(claimableAt !== undefined),
    0,
  );
  const steps = [
    ...having("approve").map((call) => (approvesCollection(call) ? words.nextApproveAll : words.nextApproveFirst)),
    returns.length === 1 && words.nextApprove,
    returns.length > 1 && fill(words.nextApproveEach, { count: formatCount(prompts, wording) }),
    ...returns.map(({ item }) => fates[item ?? "leaves"]),
    isAssured && claims.length < shapes.length && words.nextPaid,
    having("revoke").length > 0 && words.nextRevoke,
    ...claims.map(({ actions, claimableAt }) => {
      if (actions[0] === "claim") return words.statusClaimSigning;
      if (claimableAt === undefined) return words.nextClaimNow;
      return claimableAt
        ? fill(words.nextClaimOn, { date: formatDate(claimableAt.at, "day", wording) })
        : words.nextClaimLater;
    }),
  ];
  return [...new Set(steps.filter((step) => step !== false))];
}

/**
 * A transfer uses up the approval of one item, so one that outlasts it is for the whole collection, whatever goes back.
 * A token without ids has no collection: its approval is for an amount.
 */
function approvesCollection({ actions, lines }: CallShape): boolean {
  return !!actions?.includes("revoke") && !lines?.every(({ item }) => item.tokenId === undefined);
}

export function describeItem(item: Partial<RefundItem> | undefined, wording: RefundWording): string {
  const words = wordsOf(wording);
  const name = item?.name && untrusted(item.name, 200);
  // A long or hexadecimal id tells a buyer nothing.
  const id = `${item?.tokenId}`.trim();
  return name || (/^\d{1,12}$/.test(id) ? fill(words.numberedItem, { id }) : words.unnamedItem);
}
