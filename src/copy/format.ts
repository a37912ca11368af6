import type { RefundAmount } from "../state/types.js";
import type { RefundWording } from "./types.js";

const formatters = new Map<string, unknown>();

/** Making an Intl formatter costs as much as using it a hundred times. */
export function cached<T>(key: string, make: () => T): T {
  if (!formatters.has(key)) {
    // A server may be handed any locale by any request.
    if (formatters.size > 500) formatters.clear();
    formatters.set(key, make());
  }
  return formatters.get(key) as T;
}

export function localeOf({ locale, copy }: RefundWording): string {
  return locale ?? copy?.language ?? "en";
}

export function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => values[name] ?? "");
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
  return cached(`${style} ${locale} ${timeZone}`, make).format(at);
}

export function formatUnit(
  count: number,
  unit: "day" | "hour" | "minute" | "second",
  wording: RefundWording,
  unitDisplay: "long" | "short" = "long",
  minimumIntegerDigits = 1,
): string {
  const locale = localeOf(wording);
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(locale, { style: "unit", unit, unitDisplay, minimumIntegerDigits });
  return cached(`${unit} ${locale} ${unitDisplay} ${minimumIntegerDigits}`, make).format(count);
}

export function formatCount(count: number, wording: RefundWording): string {
  return count.toLocaleString(localeOf(wording));
}

/** "0.08 ETH". Cuts rather than rounds, so a refund never reads higher than it is, and keeps a tiny one from 0. */
export function formatAmount({ value, decimals, symbol }: RefundAmount, wording: RefundWording | string = {}): string {
  const locale = typeof wording === "string" ? wording : localeOf(wording);
  const make = (): Intl.NumberFormat =>
    new Intl.NumberFormat(locale, {
      maximumFractionDigits: 6,
      maximumSignificantDigits: 4,
      roundingPriority: "morePrecision",
      roundingMode: "trunc",
    });
  const figure = cached(`amount ${locale}`, make).format(`${value}E-${decimals}` as `${number}`);
  return `${figure} ${untrusted(symbol, 16)}`.trim();
}

/** Text from a chain or a listing: cut to length, and unable to reorder the words around it. */
export function untrusted(text: string, limit: number): string {
  const characters = [
    ...String(text)
      .slice(0, limit * 4)
      .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
      .trim(),
  ];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}

export function webUrl(url: string | undefined): string | undefined {
  return url && /^https?:\/\//i.test(url.trim()) ? url.trim() : undefined;
}
