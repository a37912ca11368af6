import type { RefundWording } from "./types.js";

const memory = new Map<string, Map<string | number, unknown>>();

/** Making an Intl formatter costs as much as using it a hundred times. Keys must be few for each locale. */
export function cached<T>(locale: string, key: string | number, make: () => T): T {
  let kept = memory.get(locale);
  if (!kept) {
    // A server may be handed any locale by any request.
    if (memory.size > 100) memory.clear();
    memory.set(locale, (kept = new Map()));
  }
  let value = kept.get(key) as T | undefined;
  if (value === undefined) kept.set(key, (value = make()));
  return value;
}

export function localeOf({ locale, copy }: RefundWording): string {
  return locale ?? copy?.language ?? "en";
}

const PLACEHOLDER = /\{(\w+)\}/g;

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(PLACEHOLDER, (_, name: string) => values[name] ?? "");
}

const DATE_STYLES = {
  day: { dateStyle: "medium" },
  soon: { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
  exact: { year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

export function formatDate(at: number, style: keyof typeof DATE_STYLES, wording: RefundWording): string {
  const { timeZone } = wording;
  const locale = localeOf(wording);
  // A server that knows no zone writes UTC, and a time of day must not pass for the reader's own.
  const zone = style === "soon" && timeZone === "UTC" ? ({ timeZoneName: "short" } as const) : undefined;
  const make = (): Intl.DateTimeFormat => new Intl.DateTimeFormat(locale, { ...DATE_STYLES[style], ...zone, timeZone });
  return cached(locale, timeZone ? style + timeZone : style, make).format(at);
}

const UNIT_STYLES = {
  days: { unit: "day", unitDisplay: "long" },
  hours: { unit: "hour", unitDisplay: "long" },
  minutes: { unit: "minute", unitDisplay: "long" },
  // Short units and two digits keep a countdown's width still while it ticks.
  hr: { unit: "hour" },
  min: { unit: "minute" },
  paddedMin: { unit: "minute", minimumIntegerDigits: 2 },
  paddedSec: { unit: "second", minimumIntegerDigits: 2 },
} satisfies Record<string, Intl.NumberFormatOptions>;

export type UnitStyle = keyof typeof UNIT_STYLES;

export function formatUnit(count: number, style: UnitStyle, wording: RefundWording): string {
  const locale = localeOf(wording);
  const make = (): Intl.NumberFormat => new Intl.NumberFormat(locale, { style: "unit", ...UNIT_STYLES[style] });
  const text = cached(locale, style, make).format(count);
  // Japanese is written without the space that Intl puts in.
  return locale.startsWith("ja") ? text.replace(" ", "") : text;
}

export function formatCount(count: number, wording: RefundWording): string {
  const locale = localeOf(wording);
  return cached(locale, "count", () => new Intl.NumberFormat(locale)).format(count);
}
