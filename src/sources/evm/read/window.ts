import { RefundError } from "../../../state/error.js";
import type { RefundWindow } from "../../../state/types.js";
import type { Question } from "../lens/question.js";
import type { Edge, Timeline } from "../time/timeline.js";
import { type DeadlineUnit, inferUnit, isEndless, wholeDays } from "../time/units.js";
import { type Evidence, isSaleWide } from "./evidence.js";

/** The window of a purchase, before its own flags and quote are weighed. */
export function purchaseWindow(evidence: Evidence, timeline: Timeline): RefundWindow {
  const view = evidence.contract.views.deadline?.[0];
  return windowOf(evidence, timeline, view && evidence.require(view.question));
}

/** With no purchase to read: the window that the contract gives every buyer, if it shows one. */
export function saleWindow(evidence: Evidence, timeline: Timeline): RefundWindow | null {
  const deadline = evidence.value("deadline", isSaleWide);
  if (deadline) return windowOf(evidence, timeline, deadline, isSaleWide);
  if (evidence.says("ended", isSaleWide)) return { status: "closed", deadline: null };
  if (evidence.value("started", isSaleWide) === 0n) return { status: "open", deadline: null, opens: null };

  // A flag that is off may mean "not yet" as well as "no longer".
  const active = evidence.value("active", isSaleWide);
  if (active === 0n) return null;
  const days = daysOf(evidence, timeline);
  if (days) return { status: "open", deadline: null, days };
  const isOpen = !evidence.contract.views.deadline && (active ?? evidence.value("ended", isSaleWide)) !== undefined;
  return isOpen ? { status: "open", deadline: null } : null;
}

export function unitOf(evidence: Evidence, value: bigint, timeline: Timeline): DeadlineUnit | undefined {
  const { settings, dialect } = evidence.contract;
  // A window added to a purchase time of 0 would pass for a block number.
  const isBareWindow = wholeDays(Number(value)) && value === evidence.blankDeadline();
  const inferred = value && !isBareWindow ? inferUnit(Number(value), timeline.present.head) : undefined;
  return settings.deadlineUnit ?? dialect?.unit ?? inferred;
}

function windowOf(
  evidence: Evidence,
  timeline: Timeline,
  deadline: bigint | undefined,
  among?: (question: Question) => boolean,
): RefundWindow {
  const end = deadline && !isEndless(deadline) ? edgeOf(evidence, timeline, deadline, "deadline") : undefined;
  const date = end?.date ?? null;
  if (end?.isPast) return { status: "closed", deadline: date };

  const isInactive = evidence.value("active", among) === 0n;
  const hasNotStarted = evidence.value("started", among) === 0n;
  const hasEnded = evidence.says("ended", among) || (isInactive && !hasNotStarted && deadline === undefined);
  if (hasEnded) return { status: "closed", deadline: null };

  const opens = evidence.value("opens", among);
  const start = opens && !isEndless(opens) ? edgeOf(evidence, timeline, opens, "opens") : undefined;
  if (start && !start.isPast) return { status: "open", deadline: date, opens: start.date };
  if (hasNotStarted || isInactive || (opens && !start)) return { status: "open", deadline: date, opens: null };
  return { status: deadline === 0n ? "none" : "open", deadline: date };
}

function edgeOf(evidence: Evidence, timeline: Timeline, value: bigint, role: "deadline" | "opens"): Edge {
  const { address, dialect } = evidence.contract;
  const unit = unitOf(evidence, value, timeline);
  if (!unit) {
    throw new RefundError(
      "needs-setting",
      `Cannot tell whether ${address} counts blocks, seconds or milliseconds. Set its \`deadlineUnit\` in \`contracts\`.`,
      { cause: { [role]: value.toString() } },
    );
  }
  const before = timeline.edge.bind(timeline, Number(value) - 1, unit);
  const itself = timeline.edge.bind(timeline, Number(value), unit);
  if (role === "opens") return { date: itself().date, isPast: before().isPast };
  return dialect!.inclusive && (unit !== "blocks" || dialect!.unit === "blocks") ? itself() : before();
}

/** A duration names no unit, so it is believed only if, as seconds, it makes a whole number of days. */
function daysOf(evidence: Evidence, timeline: Timeline): number | undefined {
  const unit = unitOf(evidence, evidence.value("deadline") ?? 0n, timeline);
  const seconds = Number(evidence.value("duration", isSaleWide)) / (unit === "milliseconds" ? 1000 : 1);
  return unit === "blocks" ? undefined : wholeDays(seconds);
}
