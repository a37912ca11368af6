import { RefundError } from "../../../state/error.js";
import type { RefundWindow } from "../../../state/types.js";
import { isPerId, type ViewCall } from "../lens/view-call.js";
import { type DeadlineUnit, type Edge, inferUnit, isEndless, type Timeline, wholeDays } from "../time/timeline.js";
import { isSaleWide, type ItemResults } from "./item-results.js";

/** The window of a purchase, before its own flags and quote are weighed. */
export function purchaseWindow(itemResults: ItemResults, timeline: Timeline): RefundWindow {
  const view = itemResults.contract.views.deadline?.[0];
  return windowOf(itemResults, timeline, view && itemResults.require(view.viewCall));
}

/** With no purchase to read: the window that the contract gives every buyer, if it shows one. */
export function saleWindow(itemResults: ItemResults, timeline: Timeline): RefundWindow | null {
  const deadline = itemResults.value("deadline", isSaleWide);
  if (deadline) return windowOf(itemResults, timeline, deadline, isSaleWide);
  if (itemResults.says("ended", isSaleWide)) return { status: "closed", deadline: null };
  const isUnset =
    deadline === 0n &&
    itemResults.contract.dialect!.isBuiltIn &&
    itemResults.value("deadline", (view) => !isSaleWide(view)) === undefined;
  if (isUnset || itemResults.awaitsCondition || itemResults.value("started", isSaleWide) === 0n)
    return { status: "open", deadline: null, opens: null };

  // A flag that is off may mean "not yet" as well as "no longer".
  const active = itemResults.value("active", isSaleWide);
  if (active === 0n)
    return itemResults.contract.dialect!.isBuiltIn ? { status: "open", deadline: null, opens: null } : null;
  const days = daysOf(itemResults, timeline);
  if (days) return { status: "open", deadline: null, days };
  const isOpen =
    !itemResults.contract.views.deadline && (active ?? itemResults.value("ended", isSaleWide)) !== undefined;
  return isOpen ? { status: "open", deadline: null } : null;
}

/**
 * Whether a view's 0 may be a crowdfund's before its milestone. It proves a final sale only if it is the token's
 * own.
 */
export function mayYetChange(itemResults: ItemResults, role: "deadline" | "quote"): boolean {
  const { dialect, views } = itemResults.contract;
  return (
    !!dialect!.isBuiltIn && (!!itemResults.awaitsCondition || !views[role]?.some(({ viewCall }) => isPerId(viewCall)))
  );
}

export function unitOf(itemResults: ItemResults, value: bigint, timeline: Timeline): DeadlineUnit | undefined {
  const { settings, dialect } = itemResults.contract;
  // A window added to a purchase time of 0 would pass for a block number.
  const isBareWindow = wholeDays(Number(value)) && value === itemResults.blankDeadline();
  const inferred = value && !isBareWindow ? inferUnit(Number(value), timeline.present.head) : undefined;
  return settings.deadlineUnit ?? dialect?.unit ?? inferred;
}

function windowOf(
  itemResults: ItemResults,
  timeline: Timeline,
  deadline: bigint | undefined,
  among?: (viewCall: ViewCall) => boolean,
): RefundWindow {
  const end = deadline && !isEndless(deadline) ? edgeOf(itemResults, timeline, deadline, "deadline") : undefined;
  const date = end?.date ?? null;
  if (end?.isPast) return { status: "closed", deadline: date };

  const isInactive = itemResults.value("active", among) === 0n;
  const hasNotStarted = itemResults.value("started", among) === 0n;
  // Only a marketplace's own dialect can say that its flag, with no date, goes off for good.
  const isOver = isInactive && !hasNotStarted && deadline === undefined && !itemResults.contract.dialect!.isBuiltIn;
  if (isOver || itemResults.says("ended", among)) return { status: "closed", deadline: null };

  const opens = itemResults.value("opens", among);
  const start = opens && !isEndless(opens) ? edgeOf(itemResults, timeline, opens, "opens") : undefined;
  if (start && !start.isPast) return { status: "open", deadline: date, opens: start.date };
  const isUnset = deadline === 0n && mayYetChange(itemResults, "deadline");
  if (hasNotStarted || isInactive || isUnset || (opens && !start))
    return { status: "open", deadline: date, opens: null };
  return { status: deadline === 0n ? "none" : "open", deadline: date };
}

function edgeOf(itemResults: ItemResults, timeline: Timeline, value: bigint, role: "deadline" | "opens"): Edge {
  const { address, dialect } = itemResults.contract;
  const unit = unitOf(itemResults, value, timeline);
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
function daysOf(itemResults: ItemResults, timeline: Timeline): number | undefined {
  const unit = unitOf(itemResults, itemResults.value("deadline") ?? 0n, timeline);
  const seconds = Number(itemResults.value("duration", isSaleWide)) / (unit === "milliseconds" ? 1000 : 1);
  return unit === "blocks" ? undefined : wholeDays(seconds);
}
