import { blockerOf, isRefusedForGood, isReturned, opensOf, shortPayoutOf } from "../state/select.js";
import type { RefundDeadline, RefundDisplayState, RefundWindow } from "../state/types.js";
import { isLastDay } from "../state/window.js";
import { formatAmount } from "./amount.js";
import { listingEnglish } from "./english/listing.js";
import { fill, formatDate, formatUnit } from "./format.js";
import type { RefundWording } from "./types.js";

export interface BadgeText {
  label: string;
  /** When the window closed, or what qualifies the label: a lock, or a refund below the one listed. */
  detail?: string;
  /** What the label says, for a skin to colour. After a rejected return it follows the window. */
  tone: "refundable" | "urgent" | "waiting" | "final" | "progress" | "returned" | "unknown";
}

export function describeBadge(state: RefundDisplayState, wording: RefundWording): BadgeText {
  const words = wording.copy?.words ?? listingEnglish;
  if (typeof state === "string") return { label: words[state], tone: "unknown" };
  if (state.restUnknown) return { label: words.unavailable, tone: "unknown" };
  if ("agreed" in state && state.agreed) return { label: words.partlyRefunded, tone: "urgent" };
  if (isReturned(state)) return { label: words.returned, tone: "returned" };
  if (state.status === "pending") {
    const key =
      state.step === "waiting" ? "refundWaiting" : state.step === "claimable" ? "refundClaimable" : "returnInProgress";
    return { label: words[key], tone: "progress" };
  }
  if (isRefusedForGood(state)) return { label: words.cannotBeReturned, tone: "final" };

  const { deadline, days } = state.window;
  const opens = opensOf(state);
  const status = windowStatusOf(state);
  const isUrgent = wording.now !== undefined && isLastDay(state.window, wording.now);
  const dated = (key: "closedOn" | "opensOn" | "returnBy" | "refundableUntil", date: RefundDeadline): string =>
    fill(words[date.estimated ? (`${key}About` as const) : key], {
      date: formatDate(date.at, isUrgent && status === "open" ? "soon" : "day", wording),
    });

  if (status !== "open") {
    const detail = status === "closed" && deadline ? dated("closedOn", deadline) : undefined;
    return { label: words.finalSale, detail, tone: "final" };
  }
  if (opens !== undefined) return { label: opens ? dated("opensOn", opens) : words.notOpenYet, tone: "waiting" };

  const blocker = blockerOf(state);
  const lock = (blocker ?? state.holderReason) === "locked" ? words.locked : undefined;
  if (blocker) return { label: words.cannotBeReturnedNow, detail: lock, tone: "waiting" };

  const undated = days
    ? fill(words.refundableFor, { duration: formatUnit(days, "days", wording) })
    : words.refundableNow;
  const label = deadline ? dated(state.isHolder ? "returnBy" : "refundableUntil", deadline) : undated;
  const short = shortPayoutOf(state);
  const warning = lock ?? (short && fill(words.paysOnly, { amount: formatAmount(short, wording) }));
  if (warning) return { label, detail: warning, tone: "waiting" };
  const tone = isUrgent ? "urgent" : "refundable";
  return state.rules?.falls || state.rules?.penalty ? { label, detail: words.partlyRefunded, tone } : { label, tone };
}

/** The window's status, except that a fixture's own status has the last word. */
export function windowStatusOf({ status, window }: Exclude<RefundDisplayState, string>): RefundWindow["status"] {
  return status === "expired" ? "closed" : status === "non-refundable" ? "none" : window.status;
}
