import { isRefundable, knownState } from "../state/select.js";
import type { RefundDisplayState } from "../state/types.js";
import { DAY } from "../state/window.js";
import { listingEnglish } from "./english-listing.js";
import { cached, fill, formatUnit, localeOf } from "./format.js";
import type { RefundWording } from "./types.js";

const SECOND = 1_000;
const MINUTE = 60_000;
const HOUR = 3_600_000;

export interface CountdownText {
  label: string;
  /** Milliseconds left. */
  remaining: number;
  /** Milliseconds until the label changes. */
  changesIn: number;
  urgent: boolean;
  /** For a live region: it changes at an hour, ten minutes and one minute, and at no other time. */
  announcement?: string;
}

export function describeCountdown(state: RefundDisplayState, wording: RefundWording): CountdownText | undefined {
  const deadline = isRefundable(state) && knownState(state)?.window.deadline;
  if (!deadline || wording.now === undefined) return undefined;
  const words = wording.copy?.words ?? listingEnglish;
  const remaining = Math.max(0, deadline.at - wording.now);
  const { estimated } = deadline;
  const urgent = remaining < DAY;
  if (remaining < (estimated ? MINUTE : SECOND))
    return { label: words.closingNow, remaining, changesIn: Infinity, urgent };

  const { duration, step } = (estimated ? roughly : exactly)(remaining, wording);
  const label = fill(estimated ? words.timeLeftAbout : words.timeLeft, { duration });
  const threshold = estimated ? undefined : [1, 10, 60].find((minutes) => remaining < minutes * MINUTE);
  const announcement = threshold
    ? fill(words.timeLeftUnder, { duration: formatUnit(threshold, "minute", wording) })
    : undefined;
  return { label, remaining, changesIn: (remaining % step) + 1, urgent, announcement };
}

function roughly(remaining: number, wording: RefundWording): { duration: string; step: number } {
  const [step, unit] =
    remaining >= 2 * DAY
      ? [DAY, "day" as const]
      : remaining >= 2 * HOUR
        ? [HOUR, "hour" as const]
        : [MINUTE, "minute" as const];
  return { duration: formatUnit(Math.floor(remaining / step), unit, wording), step };
}

function exactly(remaining: number, wording: RefundWording): { duration: string; step: number } {
  const count = (size: number, within = Infinity): number => Math.floor((remaining % within) / size);
  const locale = localeOf(wording);
  const list = cached(`list ${locale}`, () => new Intl.ListFormat(locale, { type: "unit", style: "narrow" }));
  if (remaining >= DAY) {
    const hours = count(HOUR, DAY) ? [formatUnit(count(HOUR, DAY), "hour", wording)] : [];
    return { duration: list.format([formatUnit(count(DAY), "day", wording), ...hours]), step: HOUR };
  }
  // Short units and two digits keep the width still while it ticks.
  const parts =
    remaining >= HOUR
      ? [
          formatUnit(count(HOUR), "hour", wording, "short"),
          formatUnit(count(MINUTE, HOUR), "minute", wording, "short", 2),
        ]
      : [
          formatUnit(count(MINUTE), "minute", wording, "short"),
          formatUnit(count(SECOND, MINUTE), "second", wording, "short", 2),
        ];
  return { duration: list.format(parts), step: remaining >= HOUR ? MINUTE : SECOND };
}
