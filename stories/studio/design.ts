import { checkVocabulary, defineCopy, type RefundCopy, type RefundWords } from "refundkit/core";
import { LOCALES } from "../support/locales.js";
import { type Palette, paletteOf, type Scheme, TOKENS } from "./palette.js";

export type Words = Partial<RefundWords>;

/** All that a designer has chosen. It travels in Storybook's address, as the global `design`. */
export interface Design extends Record<Scheme, Partial<Palette>> {
  brand: string;
  /** In pixels. */
  radius: number;
  font: string;
  /** By language, as typed: some may not pass. */
  words: Record<string, Words>;
}

export type Look = Omit<Design, "words">;

export const MOST_RADIUS = 24;

export const PLAIN: Design = {
  brand: "#16181d",
  radius: 10,
  font: "Inter, sans-serif",
  light: {},
  dark: {},
  words: {},
};

export const PRESETS: Record<string, Look> = {
  Gallery: {
    brand: "#7a1f5c",
    radius: 2,
    font: "Georgia, serif",
    light: {
      surface: "#fffaf0",
      "surface-muted": "#f4ead7",
      border: "#d9c7a5",
      positive: "#7a1f5c",
      "positive-surface": "#fbe3f0",
    },
    dark: { positive: "#f2b8dc", "positive-surface": "#4a1c3c" },
  },
  Arcade: {
    brand: "#5b2eff",
    radius: 22,
    font: "Inter, sans-serif",
    light: { "surface-muted": "#efeaff", border: "#cfc2ff", positive: "#233a00", "positive-surface": "#c9ff4d" },
    dark: {
      surface: "#1b1145",
      "surface-muted": "#281a60",
      border: "#43309a",
      positive: "#c9ff4d",
      "positive-surface": "#263a05",
    },
  },
  Terminal: {
    brand: "#00803c",
    radius: 0,
    font: "ui-monospace, monospace",
    light: { border: "#0f1f15" },
    dark: { surface: "#000000", text: "#8dffb4", "text-muted": "#56c982", border: "#2b8a50" },
  },
};

export function coloursOf(design: Design, scheme: Scheme): Palette {
  return { ...paletteOf(design.brand, scheme), ...design[scheme] };
}

/** The font as CSS spells it. Empty if it is no list of fonts. */
export function parseFont(font: string): string {
  const { style } = document.createElement("span");
  style.fontFamily = font;
  return style.fontFamily;
}

/** What stands against a sentence. With any `errors`, the kit would refuse it. */
export function checkSentence(key: string, text: string): { errors: string[]; advice: string[] } {
  const advice = checkVocabulary(text).flatMap(({ advice, message }) => (advice ? message : []));
  try {
    defineCopy({ [key]: text });
    return { errors: [], advice };
  } catch (error) {
    return { errors: (error as Error).message.split("\n").map((line) => line.slice(`${key}: `.length)), advice };
  }
}

export function acceptedWords({ words }: Design, locale: string): Words {
  const changes = Object.entries(words[locale] ?? {});
  return Object.fromEntries(changes.filter(([key, text]) => !checkSentence(key, text).errors.length));
}

export function copyOf(design: Design, locale: string): RefundCopy {
  return defineCopy(acceptedWords(design, locale), { base: LOCALES[locale] });
}

/** As base64url, the one spelling that Storybook lets into an address whole. */
export function encodeDesign(design: Design): string {
  const bytes = new TextEncoder().encode(JSON.stringify(design));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A link may be cut short or written by anyone, and what it holds goes into a stylesheet. */
export function decodeDesign(text: string): Design | "unreadable" {
  try {
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    const { brand, radius, font, light, dark, words } = JSON.parse(new TextDecoder().decode(bytes)) as Design;
    const colours = Object.entries({ ...light }).concat(Object.entries({ ...dark }), [["accent", brand]]);
    const isValid =
      colours.every(([token, hex]) => TOKENS.includes(token as never) && /^#([\da-f]{2}){3,4}$/i.test(hex)) &&
      Number.isFinite(radius) &&
      Object.entries(words).every(
        ([locale, each]) => LOCALES[locale] && Object.values(each).every((text) => text.trim),
      );
    return isValid
      ? { brand, radius, font: parseFont(font), light: { ...light }, dark: { ...dark }, words }
      : "unreadable";
  } catch {
    return "unreadable";
  }
}
