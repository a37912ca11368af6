import type { RefundDisplayState, RefundReceipt, RefundStep } from "../state/types.js";
import { formatAmount } from "./amount.js";
import { fill } from "./format.js";
import { webUrl } from "./untrusted.js";
import { describeReason } from "./reason.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

export interface StripText {
  step: RefundStep | "rejected";
  title?: string;
  /** One sentence, fit for a toast. */
  message: string;
  /** Set while the return is slow. */
  detail?: string;
  steps: { label: string; progress: "done" | "current" | "ahead" }[];
  link?: { label: string; href: string };
}

const STEPS_DONE = { approving: 0, signing: 0, submitted: 1, confirmed: 2, waiting: 2, claimable: 2, completed: 3 };

export function describeStrip(state: RefundDisplayState, wording: RefundWording): StripText | undefined {
  if (typeof state === "string") return undefined;
  const words = wordsOf(wording);
  const linkTo = (url: string | undefined): StripText["link"] => {
    const href = webUrl(url);
    return href ? { label: words.viewInExplorer, href } : undefined;
  };
  if (state.status === "rejected") {
    const message = describeReason(state.reason, wording);
    return { step: "rejected", title: words.statusRejected, message, steps: [], link: linkTo(state.explorerUrl) };
  }

  const current =
    state.status === "pending" ? state : state.lastReturn && { ...state.lastReturn, step: "completed" as const };
  if (!current) return undefined;
  const { step } = current;
  const done = STEPS_DONE[step];
  return {
    step,
    message:
      [words.statusSigning, words.statusSubmitted, words.statusConfirmed][done] ?? describePayment(current, wording),
    detail: "slow" in current && current.slow && step !== "completed" ? words.statusSlow : undefined,
    steps: [words.stepSubmitted, words.stepConfirmed, words.stepCompleted].map((label, index) => ({
      label,
      progress: index < done ? "done" : index === done ? "current" : "ahead",
    })),
    link: linkTo(current.explorerUrl),
  };
}

function describePayment({ paid, sharedBy }: RefundReceipt, wording: RefundWording): string {
  const words = wordsOf(wording);
  if (!paid) return words.statusPaidUnseen;
  return fill(sharedBy ? words.statusPaidTogether : words.statusPaid, { amount: formatAmount(paid, wording) });
}
