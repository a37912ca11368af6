import { knownState, isRefundable, type RefundStateLike } from "../state/select.js";
import type { RefundDeadline, RefundItem } from "../state/types.js";
import { DAY } from "../state/window.js";
import { fill } from "./format.js";
import { describeItem } from "./plan.js";
import { describeTerms } from "./terms.js";
import type { RefundWording } from "./types.js";
import { webUrl } from "./web-url.js";
import { wordsOf } from "./words.js";

export interface ReminderOptions extends RefundWording {
  /** Where the buyer can make the return: an http(s) address. */
  url?: string;
}

const EVENT_LENGTH = 15 * 60_000;
const MOST_BYTES_IN_LINE = 75;

/**
 * An iCalendar file that reminds of an item's deadline. Nothing, unless the item is refundable until a date.
 *
 * @example
 * const [result] = await refunds.load([item]);
 * const attachment = createReminder(item, result, { url: "https://shop.example/returns" });
 */
export function createReminder(
  item: RefundItem | undefined,
  subject: RefundStateLike,
  { url, ...wording }: ReminderOptions = {},
): string | undefined {
  const state = knownState(subject);
  const deadline = state?.window.deadline;
  const now = wording.now ?? (subject as { now?: number } | undefined)?.now ?? Date.now();
  if (!state || !deadline || !isRefundable(state) || deadline.at <= now) return undefined;

  const title = escaped(fill(wordsOf(wording).reminderTitle, { name: describeItem(item, wording) }));
  const start = reminderTime(deadline, now);
  const href = webUrl(url)?.replace(/\s/g, encodeURIComponent);
  // The same for each download, so that a calendar updates the event and adds no second one.
  const id = item ? [item.chainId, item.contract, item.tokenId].join("-").toLowerCase() : deadline.at;
  const lines = [
    "BEGIN:VCALENDAR",
    "VERSION:2.0",
    "PRODID:-//refundkit//reminder//EN",
    "BEGIN:VEVENT",
    `UID:${escaped(`${id}`)}@refundkit`,
    `DTSTAMP:${utc(now)}`,
    `DTSTART:${utc(start)}`,
    `DTEND:${utc(Math.min(start + EVENT_LENGTH, deadline.at))}`,
    `SUMMARY:${title}`,
    `DESCRIPTION:${escaped([...describeTerms(state, wording), ...(href ? [href] : [])].join("\n"))}`,
    ...(href ? [`URL:${href}`] : []),
    "TRANSP:TRANSPARENT",
    "BEGIN:VALARM",
    "ACTION:DISPLAY",
    "TRIGGER:PT0S",
    `DESCRIPTION:${title}`,
    "END:VALARM",
    "END:VEVENT",
    "END:VCALENDAR",
  ];
  return lines.map((line) => `${folded(line)}\r\n`).join("");
}

/** A day ahead, and never in the past. An estimate can be out by a share of the time that is left, so it gets more. */
function reminderTime({ at, estimated }: RefundDeadline, now: number): number {
  const left = at - now;
  return at - (estimated ? Math.min(2 * DAY + left / 10, left * 0.75) : Math.min(DAY, left / 2));
}

function utc(time: number): string {
  return new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
}

function escaped(text: string): string {
  return text.replace(/[\\;,]/g, "\\$&").replace(/\r\n|[\r\n]/g, "\\n");
}

/** RFC 5545 limits a line by its bytes, and a character may not be split. */
function folded(line: string): string {
  const { read } = new TextEncoder().encodeInto(line, new Uint8Array(MOST_BYTES_IN_LINE));
  return read < line.length ? `${line.slice(0, read)}\r\n${folded(` ${line.slice(read)}`)}` : line;
}
