import { defineCopy, type RefundCopy } from "refundkit/core";
import ar from "refundkit/locales/ar";
import de from "refundkit/locales/de";
import en from "refundkit/locales/en";
import es from "refundkit/locales/es";
import fr from "refundkit/locales/fr";
import it from "refundkit/locales/it";
import ja from "refundkit/locales/ja";
import ko from "refundkit/locales/ko";
import nl from "refundkit/locales/nl";
import pl from "refundkit/locales/pl";
import ptBR from "refundkit/locales/pt-BR";
import zhCN from "refundkit/locales/zh-CN";
import { pseudoTranslate } from "./pseudo-locale.js";

export const PSEUDO_LOCALE = "en-XA";

const pseudoWords = Object.entries(en.words).map(([key, text]) => [key, pseudoTranslate(text)]);

export const LOCALES: Record<string, RefundCopy> = {
  en,
  de,
  fr,
  es,
  it,
  nl,
  pl,
  "pt-BR": ptBR,
  ja,
  ko,
  "zh-CN": zhCN,
  ar,
  [PSEUDO_LOCALE]: defineCopy(Object.fromEntries(pseudoWords), { language: PSEUDO_LOCALE }),
};

const names = new Intl.DisplayNames("en", { type: "language" });

export const LANGUAGES = Object.keys(LOCALES).map((value) => ({
  value,
  title: value === PSEUDO_LOCALE ? "Pseudo (long words)" : names.of(value),
}));
