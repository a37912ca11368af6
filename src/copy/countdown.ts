import { isRefundable } from "../state/select.js";
import type { RefundDeadline, RefundDisplayState } from "../state/types.js";
import { DAY } from "../state/window.js";
import { listingEnglish } from "./english/listing.js";
import { cached, fill, formatUnit, localeOf, type UnitStyle } from "./format.js";
import type { RefundWording } from "./types.js";

const SECOND = 1_000;
const MINUTE = 60_000;
const HOUR = 3_600_000;

/** How to write the time left from `from` upwards: in `major` units, and the rest in `minor` ones. */
interface Scale {
  from: number;
  major: [size: number, style: UnitStyle];
  minor?: [size: number, style: UnitStyle];
}

const EXACT: Scale[] = [
  { from: DAY, major: [DAY, "days"], minor: [HOUR, "hours"] },
  { from: HOUR, major: [HOUR, "hr"], minor: [MINUTE, "paddedMin"] },
  { from: SECOND, major: [MINUTE, "min"], minor: [SECOND, "paddedSec"] },
];
const ROUGH: Scale[] = [
  { from: 2 * DAY, major: [DAY, "days"] },
  { from: 2 * HOUR, major: [HOUR, "hours"] },
  { from: MINUTE, major: [MINUTE, "minutes"] },
];

export interface CountdownText {
  label: string;
  /** Milliseconds left. */
  remaining: number;
  urgent: boolean;
  /** For a live region: it changes at an hour, ten minutes and one minute, and at no other time. */
  announcement?: string;
}

export function describeCountdown(state: RefundDisplayState, wording: RefundWording): CountdownText | undefined {
  const deadline = deadlineOf(state);
  if (!deadline || wording.now === undefined) return undefined;
  const words = wording.copy?.words ?? listingEnglish;
  const remaining = Math.max(0, deadline.at - wording.now);
  const urgent = remaining < DAY;
  const scale = scaleOf(deadline, remaining);
  if (!scale) return { label: words.closingNow, remaining, urgent };

  const label = fill(deadline.estimated ? words.timeLeftAbout : words.timeLeft, {
    duration: write(remaining, scale, wording),
  });
  if (deadline.estimated || remaining >= HOUR) return { label, remaining, urgent };
  const threshold = remaining < MINUTE ? 1 : remaining < 10 * MINUTE ? 10 : 60;
  return {
    label,
    remaining,
    urgent,
    announcement: fill(words.timeLeftUnder, { duration: formatUnit(threshold, "minutes", wording) }),
  };
}

/** The moment after `now` at which the countdown reads differently. */
export function nextTick(state: RefundDisplayState, now: number): number {
  const deadline = deadlineOf(state);
  const scale = deadline && scaleOf(deadline, deadline.at - now);
  return scale ? now + ((deadline.at - now) % (scale.minor ?? scale.major)[0]) + 1 : Infinity;
}

function deadlineOf(state: RefundDisplayState): RefundDeadline | null {
  return typeof state === "object" && isRefundable(state) ? state.window.deadline : null;
}

function scaleOf({ estimated }: RefundDeadline, remaining: number): Scale | undefined {
  return (estimated ? ROUGH : EXACT).find(({ from }) => remaining >= from);
}

function write(remaining: number, { major, minor }: Scale, wording: RefundWording): string {
  const locale = localeOf(wording);
  const unit = (count: number, style: UnitStyle): string =>
    // A grid repeats the same few counts, and Intl is the dearest part of a card.
    count < 60
      ? (cached(locale, `${style}s`, (): string[] => [])[count] ??= formatUnit(count, style, wording))
      : formatUnit(count, style, wording);
  const first = unit(Math.floor(remaining / major[0]), major[1]);
  const rest = minor ? Math.floor((remaining % major[0]) / minor[0]) : 0;
  if (!minor || (!rest && major[0] === DAY)) return first;
  const joint = cached(locale, "joint", () =>
    new Intl.ListFormat(locale, { type: "unit", style: "narrow" }).format(["0", "0"]).slice(1, -1),
  );
  return first + joint + unit(rest, minor[1]);
}
