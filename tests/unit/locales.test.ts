import {
  describePlan,
  describeRefund,
  describeResale,
  parseQuantity,
  type RefundCopy,
  type RefundState,
  type RefundWindow,
  type RefundWords,
} from "refundkit/core";
import { samplePlans, sampleStates } from "refundkit/testing";
import { describe, expect, it } from "vitest";

const modules = {
  en: await import("refundkit/locales/en"),
  de: await import("refundkit/locales/de"),
  fr: await import("refundkit/locales/fr"),
  es: await import("refundkit/locales/es"),
  it: await import("refundkit/locales/it"),
  nl: await import("refundkit/locales/nl"),
  pl: await import("refundkit/locales/pl"),
  "pt-BR": await import("refundkit/locales/pt-BR"),
  ja: await import("refundkit/locales/ja"),
  ko: await import("refundkit/locales/ko"),
  "zh-CN": await import("refundkit/locales/zh-CN"),
  ar: await import("refundkit/locales/ar"),
};
type Language = keyof typeof modules;
type Key = keyof RefundWords;

const languages = Object.keys(modules) as Language[];
const english = modules.en.default.words;
const keys = Object.keys(english) as Key[];
const { now } = sampleStates.open;
const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const COUNTS = [1, 2, 5, 22];

const SAME_AS_ENGLISH: Partial<Record<Language, Key[]>> = { "pt-BR": ["unnamedItem"] };
const ENGLISH_WORDS = /\b(?:the|this|you|your|returns?|refund|refundable|until|about|seller|network)\b/i;
const NOT_IN_LATIN_SCRIPT: Language[] = ["ja", "ko", "zh-CN", "ar"];

const say = (copy: RefundCopy, state: Parameters<typeof describeRefund>[0]) =>
  describeRefund(state, { copy, now, timeZone: "UTC" });
const open = (window: Omit<RefundWindow, "status">): RefundState => ({
  status: "open",
  eligibility: "eligible",
  isHolder: true,
  window: { status: "open", ...window },
});
const lasting = (days: number) => open({ deadline: null, days });
const closingIn = (time: number, estimated = false) => open({ deadline: { at: now + time, estimated } });
const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);
const namesIn = (text: string) => (text.match(/\{\w+\}/g) ?? []).sort();

describe.each(languages)("%s", (language) => {
  const copy = modules[language].default;

  it("is exported by name and as the default, with its language and direction", () => {
    expect({ ...modules[language] }).toEqual({ default: copy, [language.replace("-", "")]: copy });
    expect(copy.language).toBe(language);
    expect(copy.dir).toBe(language === "ar" ? "rtl" : undefined);
  });

  if (language !== "en") {
    it("leaves nothing in English", () => {
      expect(keys.filter((key) => copy.words[key] === english[key])).toEqual(SAME_AS_ENGLISH[language] ?? []);
      const foreign = NOT_IN_LATIN_SCRIPT.includes(language) ? /[a-z]/i : ENGLISH_WORDS;
      expect(keys.filter((key) => foreign.test(copy.words[key].replace(/\{\w+\}/g, "")))).toEqual([]);
    });
  }

  it("has the same placeholders as English", () => {
    for (const key of keys) expect(namesIn(copy.words[key]), key).toEqual(namesIn(english[key]));
  });

  it("fills every placeholder in every sample state and plan", () => {
    const texts = stringsIn([
      Object.values(sampleStates).map(({ state }) => [
        say(copy, state),
        describeResale(state, { resale: "transfers" }, { copy }),
      ]),
      Object.values(samplePlans).map((plan) => describePlan(plan, { copy })),
      ["x", "1.500", "1,500", "0.1234", "99"].map((text) => parseQuantity(text, { copy, decimals: 2, max: 100n })),
    ]);
    expect(texts.length).toBeGreaterThan(200);
    expect(texts.filter((text) => /^$|[{}]|undefined|NaN| {2}|\.\.|^\s|\s$/.test(text))).toEqual([]);
  });

  it("tells refundable, final-sale and unknown badges apart", () => {
    const labels = (
      [
        "open",
        "listed",
        "estimated",
        "beforePurchase",
        "noDate",
        "opensLater",
        "nonRefundable",
        "unavailable",
        "loading",
      ] as const
    ).map((name) => say(copy, sampleStates[name].state).badge.label);
    expect(new Set(labels).size).toBe(labels.length);
    expect(say(copy, sampleStates.expired.state).badge.label).toBe(copy.words.finalSale);
  });

  it("words an estimate differently from an exact date", () => {
    for (const key of keys.filter((name) => name.endsWith("About"))) {
      expect(copy.words[key], key).not.toBe(copy.words[key.slice(0, -"About".length) as Key]);
    }
  });
});

describe("plurals", () => {
  it.each<[Language, string[]]>([
    ["de", ["1 Tag lang erstattbar", "2 Tage lang erstattbar", "5 Tage lang erstattbar", "22 Tage lang erstattbar"]],
    ["pl", ["1 dzień na zwrot", "2 dni na zwrot", "5 dni na zwrot", "22 dni na zwrot"]],
    ["ar", ["مهلة الإرجاع: يوم", "مهلة الإرجاع: يومان", "مهلة الإرجاع: 5 أيام", "مهلة الإرجاع: 22 يومًا"]],
  ])("%s counts the days of a window", (language, expected) => {
    expect(COUNTS.map((days) => say(modules[language].default, lasting(days)).badge.label)).toEqual(expected);
  });

  it.each<[Language, string, string[]]>([
    ["en", "% left", ["1 day", "2 days", "5 days", "22 days"]],
    ["de", "Noch %", ["1 Tag", "2 Tage", "5 Tage", "22 Tage"]],
    ["fr", "Il reste %", ["1 jour", "2 jours", "5 jours", "22 jours"]],
    ["es", "Tiempo restante: %", ["1 día", "2 días", "5 días", "22 días"]],
    ["it", "Ancora %", ["1 giorno", "2 giorni", "5 giorni", "22 giorni"]],
    ["nl", "Nog %", ["1 dag", "2 dagen", "5 dagen", "22 dagen"]],
    ["pl", "Pozostało: %", ["1 dzień", "2 dni", "5 dni", "22 dni"]],
    ["pt-BR", "Tempo restante: %", ["1 dia", "2 dias", "5 dias", "22 dias"]],
    ["ko", "% 남음", ["1일", "2일", "5일", "22일"]],
    ["zh-CN", "剩余%", ["1天", "2天", "5天", "22天"]],
    ["ar", "الوقت المتبقي: %", ["يوم", "يومان", "5 أيام", "22 يومًا"]],
  ])("%s counts the days left", (language, frame, expected) => {
    const labels = COUNTS.map((days) => say(modules[language].default, closingIn(days * DAY)).countdown?.label);
    // Intl puts a no-break space before some units.
    expect(labels.map((label) => label?.replace(/\s/g, " "))).toEqual(expected.map((days) => frame.replace("%", days)));
  });

  it.each<[Language, string, string[]]>([
    ["pl", "Pozostało: 2 dni i ", ["1 godzina", "2 godziny", "5 godzin", "22 godziny"]],
    ["ar", "الوقت المتبقي: يومان و", ["ساعة", "ساعتان", "5 ساعات", "22 ساعة"]],
  ])("%s counts the hours left", (language, start, expected) => {
    const labels = COUNTS.map(
      (hours) => say(modules[language].default, closingIn(2 * DAY + hours * HOUR)).countdown?.label,
    );
    expect(labels).toEqual(expected.map((hours) => start + hours));
  });
});
