import { formatSymbol, withSymbol } from "./amount.js";
import { cached, fill, formatCount, localeOf } from "./format.js";
import type { RefundWording } from "./types.js";
import { wordsOf } from "./words.js";

export interface QuantityOptions extends RefundWording {
  decimals: number;
  /** In base units. */
  max?: bigint;
  /** Accepted after the number, as when an amount is pasted. */
  symbol?: string;
}

export type QuantityProblem = "empty" | "invalid" | "ambiguous" | "not-positive" | "too-precise" | "too-large";

export type ParsedQuantity =
  | { value: bigint; problem?: undefined; message?: undefined }
  | { value?: undefined; problem: QuantityProblem; message: string };

const LONGEST = 200;
// Thousands, or the lakhs and crores of India, with one separator throughout.
const GROUPED = /^[1-9]\d{0,2}(?:([., ])\d{3}(?:\1\d{3})*|(?:,\d{2})+,\d{3})$/;

/**
 * Reads a quantity as people type or paste it, into base units. It never guesses.
 *
 * @example
 * parseQuantity("1,5", { decimals: 6, locale: "de" }).value; // 1500000n
 */
export function parseQuantity(text: string, options: QuantityOptions): ParsedQuantity {
  const { decimals, max, symbol = "" } = options;
  const words = wordsOf(options);
  const refuse = (problem: QuantityProblem, message: string): ParsedQuantity => ({ problem, message });
  if (text.length > LONGEST) return refuse("too-large", words.quantityTooLong);

  const plain = normalise(text, options).toLowerCase();
  const bare = withoutSymbol(plain, [formatSymbol(symbol), symbol], options);
  if (!bare) return refuse("empty", words.quantityEmpty);
  if (/^[-−] ?[\d.,]/.test(plain)) return refuse("not-positive", words.quantityNotPositive);

  // With the symbol "420", "1 420" has two readings.
  const readings = [...new Set([plain, bare])].flatMap((each) => readingsOf(each, decimalMark(options), decimals));
  const [reading, rival] = readings;
  if (!reading) {
    return refuse(
      "invalid",
      fill(words.quantityInvalid, { example: formatQuantity(decimals ? 25n : 2n, decimals && 1, options) }),
    );
  }
  if (rival) {
    const [first = "", second = ""] = readings.map(([whole, fraction]) =>
      formatQuantity(BigInt(whole + fraction), fraction.length, options),
    );
    return refuse("ambiguous", fill(words.quantityAmbiguous, { first, second }));
  }

  const fraction = reading[1].replace(/0+$/, "");
  if (fraction.length > decimals) {
    const count = formatCount(decimals, options);
    return refuse("too-precise", decimals ? fill(words.quantityTooPrecise, { count }) : words.quantityNotWhole);
  }
  const value = BigInt(reading[0] + fraction.padEnd(decimals, "0"));
  if (value === 0n) return refuse("not-positive", words.quantityNotPositive);
  if (max === undefined || value <= max) return { value };
  const most = withSymbol(formatQuantity(max, decimals, options), symbol, options);
  return refuse("too-large", fill(words.quantityTooLarge, { max: most }));
}

/** Every digit and no grouping, so that `parseQuantity` reads it back exactly. */
export function formatQuantity(value: bigint, decimals: number, wording: RefundWording): string {
  const digits = `${value}`.padStart(decimals + 1, "0");
  const point = digits.length - decimals;
  const fraction = digits.slice(point).replace(/0+$/, "");
  return digits.slice(0, point) + (fraction && decimalMark(wording) + fraction);
}

/** A symbol that begins like a number counts only after a space: 1420 is never 1 of "420". */
function withoutSymbol(text: string, spellings: string[], wording: RefundWording): string {
  const ending = spellings
    .map((symbol) => normalise(symbol, wording).toLowerCase())
    .map((symbol) => (/^[\d.,]/.test(symbol) ? ` ${symbol}` : symbol))
    .find((symbol) => symbol && text.endsWith(symbol));
  return ending ? text.slice(0, -ending.length).trim() : text;
}

type Reading = [whole: string, fraction: string];

/** The ways to read the text: none, one, or two where "1,500" could be thousands or a fraction. */
function readingsOf(text: string, mark: string, decimals: number): Reading[] {
  const digitsOf = (whole: string): string | undefined =>
    /^\d*$/.test(whole) || GROUPED.test(whole) ? whole.replace(/\D/g, "") : undefined;
  const [, before = "", separator, fraction = ""] = /^(.*)([.,])(\d*)$/.exec(text) ?? [];
  const whole = separator && !before.includes(separator) ? digitsOf(before) : undefined;
  const asFraction: Reading[] = whole !== undefined && (whole || fraction) ? [[whole, fraction]] : [];
  const integer = digitsOf(text);
  const asInteger: Reading[] = integer ? [[integer, ""]] : [];

  if (!asFraction.length || !asInteger.length) return [...asInteger, ...asFraction];
  // Three decimal places make no sense for a token that has fewer.
  if (separator === mark) return decimals < 3 ? [...asInteger, ...asFraction] : asFraction;
  return decimals < 3 ? asInteger : [...asInteger, ...asFraction];
}

function normalise(text: string, wording: RefundWording): string {
  const locale = localeOf(wording);
  const digitSets = cached(locale, "digits", () =>
    [undefined, "arab", "arabext"].map((numberingSystem) => [
      ...new Intl.NumberFormat(locale, { numberingSystem, useGrouping: false }).format(9876543210),
    ]),
  );
  return (
    text
      // Normalising would make plain digits of them, and 102 of "10²".
      .replace(/\p{No}/gu, "?")
      .normalize("NFKC")
      .replace(/\p{Cf}/gu, "")
      .replace(/\p{Nd}/gu, (digit) => {
        const place = Math.max(...digitSets.map((digits) => digits.indexOf(digit)));
        return place < 0 ? digit : `${9 - place}`;
      })
      .replace(/[٫。]/g, decimalMark(wording))
      .replace(/[\s'’_٬]+/g, " ")
      .trim()
      .replace(/^\+ ?/, "")
  );
}

function decimalMark(wording: RefundWording): string {
  const locale = localeOf(wording);
  return cached(locale, "mark", () => (1.5).toLocaleString(locale, { numberingSystem: "latn" }).charAt(1));
}
