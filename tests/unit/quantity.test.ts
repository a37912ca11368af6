import fc from "fast-check";
import { formatAmount, parseQuantity } from "refundkit/core";
import ar from "refundkit/locales/ar";
import { expect, it } from "vitest";

const parse = (text, locale = "en", more?) => parseQuantity(text, { decimals: 6, symbol: "CRED", locale, ...more });

// prettier-ignore
it.each([
  ["1.5", "en", 1.5], ["1,5", "de", 1.5], ["1,5", "en", 1.5], ["1.5", "de", 1.5], [" 2 ", "en", 2], [".5", "en", 0.5],
  ["5.", "en", 5], ["+5", "en", 5], ["007", "en", 7], ["1 000.25", "en", 1000.25], ["1\u202f000,25", "fr", 1000.25],
  ["1,000.25", "de", 1000.25], ["1.000,25", "en", 1000.25], ["1'000.5", "de-CH", 1000.5], ["1,000,000", "en", 1e6],
  ["1.000.000", "de", 1e6], ["12,34,567.5", "en-IN", 1234567.5], ["1.500", "en", 1.5], ["1,500", "de", 1.5],
  ["0,500", "en", 0.5], ["1 500", "en", 1500], ["１２．５", "ja", 12.5], ["١٢٫٥", "ar", 12.5], ["١٬٠٠٠", "ar", 1000],
  ["\u200e2.5 cred\n", "en", 2.5], ["1.50000000", "en", 1.5],
])("reads %j in %s as %d", (text, locale, number) => {
  expect(parse(text, locale)).toEqual({ value: BigInt(number * 1e6) });
});

// prettier-ignore
it.each([
  ["", "empty", "Enter how much"], ["abc", "invalid", "such as 2.5"], ["1e3", "invalid", "such as"],
  ["0x10", "invalid", "such as"], ["1.2.3", "invalid", "such as"], ["1 2", "invalid", "such as"], [".", "invalid", "such as"],
  ["1,00,0", "invalid", "such as"], ["10²", "invalid", "such as"],
  ["-1", "not-positive", "more than zero"], ["0.0", "not-positive", "more than zero"],
  ["1,500", "ambiguous", "1500 or 1.5"], ["0.0000001", "too-precise", "limit is 6"],
  ["100.000001", "too-large", "most is 100 CRED"], ["9".repeat(1e6), "too-large", "too long"],
].map(([text, ...rest]) => [text.slice(0, 20), text, ...rest]))("refuses %j", (_, text, problem, message) => {
  expect(parse(text, "en", { max: 100_000_000n })).toEqual({ problem, message: expect.stringContaining(message) });
});

it("reads a whole-number token's thousands, and refuses its fractions", () => {
  expect(parse("1,500", "en", { decimals: 0 })).toEqual({ value: 1500n });
  expect(parse("1.000", "en", { decimals: 0 }).problem).toBe("ambiguous");
  expect(parse("1.5", "en", { decimals: 0 }).message).toBe("Enter a whole number.");
});

it("never misreads what a locale itself writes", () => {
  const locales = fc.constantFrom("en", "de", "fr", "pl", "pt-BR", "de-CH", "en-IN", "ar-EG", "fa", "bn", "ja");
  const property = fc.property(fc.bigInt(1n, 10n ** 24n), locales, (value, locale) => {
    const text = new Intl.NumberFormat(locale, { maximumFractionDigits: 6 }).format(`${value}E-6`);
    const parsed = parse(text, locale);
    return parsed.value === value || (parsed.problem === "ambiguous" && value % 1_000_000n === 0n);
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

// prettier-ignore
it.each([
  ["420", "1420", 1420], ["420", "420", 420], ["420", "1 (420)", 1], ["5", "2.5", 2.5], [".5", "1.5", 1.5],
  ["1INCH", "5 1inch", 5], ["000 USDC", "5 (000 USDC)", 5], ["CRED", "5cred", 5],
])("with the symbol %j, reads %j as %d", (symbol, text, number) => {
  expect(parse(text, "en", { symbol })).toEqual({ value: BigInt(number * 1e6) });
});

it("does not guess where a symbol could be part of the number", () => {
  expect(parse("1 420", "en", { symbol: "420" }).message).toContain("1420 or 1.");
  expect(parse("51INCH", "en", { symbol: "1INCH" }).problem).toBe("invalid");
});

// prettier-ignore
it.each([
  ["000 USDC", "5 (000 USDC)"], ["\u3164\u200b000", "5 (000)"], [",000 ETH", "5 (,000 ETH)"], ["٠٠٠", "5 (٠٠٠)"],
  ["million USDC", "5 (million USDC)"], ["USDC.e", "5 USDC.e"], ["$WIF", "5 $WIF"], ["", "5"],
])("writes 5 of %j as %j", (symbol, text) => {
  expect(formatAmount({ value: 5n, decimals: 0, symbol, currency: "" })).toBe(text);
});

it("keeps an amount's order inside right-to-left words", () => {
  expect(formatAmount({ value: 5n, decimals: 0, symbol: "ETH", currency: "" }, { copy: ar })).toBe("\u20665 ETH\u2069");
});
