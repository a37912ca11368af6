import type { RefundCopy } from "refundkit/core";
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
};
