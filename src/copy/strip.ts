import type { RefundDisplayState, RefundPause, RefundReceipt, RefundState, RefundStep } from "../state/types.js";
import { formatAmount } from "./amount.js";
import { fill, formatDate } from "./format.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { webUrl } from "./web-url.js";
import { wordsOf } from "./words.js";

/** Something that the buyer can do about a return. */
export interface StripAction {
  /** The store's method, which takes the item. */
  kind: "claim" | "continueReturn" | "revokeApproval" | "startAgain" | "dismiss";
  label: string;
}

export interface StripText {
  step: RefundStep | "rejected";
  /** Set once the return has ended. `short`: it paid less than was agreed, and must not look like a success. */
  outcome?: "completed" | "short" | "rejected";
  title?: string;
  /** One sentence, fit for a toast. */
  message: string;
  /** What else the buyer must know: it is slow, a step failed, an approval stands, or when to come back. */
  detail?: string;
  steps: { label: string; progress: "done" | "current" | "ahead" }[];
  link?: { label: string; href: string };
  /** The main one first. */
  actions: StripAction[];
}

type Progress = { step: RefundStep; slow?: boolean } & RefundReceipt & RefundPause;

const STEPS_DONE = { approving: 0, signing: 0, submitted: 1, confirmed: 2, waiting: 2, claimable: 2, completed: 3 };

export function describeStrip(state: RefundDisplayState, wording: RefundWording): StripText | undefined {
  if (typeof state === "string") return undefined;
  if (state.status === "rejected") return describeRejection(state, wording);
  const progress: Progress | undefined =
    state.status === "pending" ? state : state.lastReturn && { ...state.lastReturn, step: "completed" };
  if (!progress) return undefined;

  const words = wordsOf(wording);
  const { step, action, slow, paused, failure, approvalStands, agreed } = progress;
  const isComplete = step === "completed";
  const isStopped = step === "approving" && paused;
  // The return itself is confirmed by the time that its refund is claimed.
  const done = action === "claim" && !isComplete ? STEPS_DONE.claimable : STEPS_DONE[step];
  return {
    step,
    outcome: isComplete ? (agreed ? "short" : "completed") : undefined,
    title: isComplete && agreed ? words.statusShort : undefined,
    message: describeProgress(progress, wording),
    detail: joined(
      failure && describeReason(failure, wording),
      step === "waiting" && describeClaimDate(progress, wording),
      isComplete && action === "revoke" && words.statusRevoking,
      slow && words.statusSlow,
      approvalStands && words.statusApprovalStands,
    ),
    steps: [words.stepSubmitted, words.stepConfirmed, words.stepCompleted].map((label, index) => ({
      label,
      progress: index < done ? "done" : index === done ? "current" : "ahead",
    })),
    link: linkTo(progress, wording),
    actions: actionsOf(wording, {
      claim: step === "claimable",
      continueReturn: isStopped,
      revokeApproval: approvalStands,
      startAgain: slow,
      dismiss: (isComplete && !action) || isStopped,
    }),
  };
}

function describeRejection(state: Extract<RefundState, { status: "rejected" }>, wording: RefundWording): StripText {
  const words = wordsOf(wording);
  const { reason, approvalStands, window } = state;
  return {
    step: "rejected",
    outcome: "rejected",
    title: words.statusRejected,
    message: describeReason(reason, wording),
    detail: approvalStands ? words.statusApprovalStands : undefined,
    steps: [],
    link: linkTo(state, wording),
    actions: actionsOf(wording, {
      continueReturn: reason === "interrupted" && window.status !== "closed",
      revokeApproval: approvalStands,
      dismiss: true,
    }),
  };
}

function describeProgress(progress: Progress, wording: RefundWording): string {
  const words = wordsOf(wording);
  const { step, action, paused, due } = progress;
  if (step === "completed") return describePayment(progress, wording);
  if (step === "waiting") return words.statusWaiting;
  if (step === "claimable") {
    return due ? fill(words.statusClaimable, { amount: formatAmount(due, wording) }) : words.termsClaimable;
  }
  if (paused) return words.statusStopped;
  if (action === "revoke") return words.statusRevoking;
  const isClaim = action === "claim";
  return {
    approving: words.statusApproving,
    signing: isClaim ? words.statusClaimSigning : words.statusSigning,
    submitted: isClaim ? words.statusClaimSubmitted : words.statusSubmitted,
    confirmed: words.statusConfirmed,
  }[step];
}

function describePayment({ paid, agreed, sharedBy, item }: RefundReceipt, wording: RefundWording): string {
  const words = wordsOf(wording);
  if (!paid) return item ? words.statusPaidUnseenKept : words.statusPaidUnseen;
  const amount = formatAmount(paid, wording);
  if (!agreed) return fill(sharedBy ? words.statusPaidTogether : words.statusPaid, { amount });
  const template = sharedBy ? words.statusPaidShortTogether : words.statusPaidShort;
  return fill(template, { amount, agreed: formatAmount(agreed, wording) });
}

function describeClaimDate({ claimableAt }: RefundPause, wording: RefundWording): string {
  const words = wordsOf(wording);
  if (!claimableAt) return words.nextClaimLater;
  const date = formatDate(claimableAt.at, claimableAt.estimated ? "day" : "soon", wording);
  return fill(claimableAt.estimated ? words.termsClaimOnAbout : words.termsClaimOn, { date });
}

function actionsOf(wording: RefundWording, offered: Partial<Record<StripAction["kind"], unknown>>): StripAction[] {
  const words = wordsOf(wording);
  const kinds = (Object.keys(offered) as StripAction["kind"][]).filter((kind) => offered[kind]);
  return kinds.map((kind) => ({ kind, label: words[kind === "claim" ? "claimRefund" : kind] }));
}

function linkTo({ explorerUrl }: { explorerUrl?: string }, wording: RefundWording): StripText["link"] {
  const href = webUrl(explorerUrl);
  return href ? { label: wordsOf(wording).viewInExplorer, href } : undefined;
}

function joined(...sentences: (string | false | undefined)[]): string | undefined {
  return sentences.filter(Boolean).join(" ") || undefined;
}
