import { createContext, useContext } from "react";
import { PSEUDO_LOCALE } from "./locales.js";
import { pseudoTranslate } from "./pseudo-locale.js";

const KEYS = ["buy", "sell", "transfer", "yours", "forSale", "unlist", "gone", "notYours"] as const;

// What the make-believe shop says inside the kit's cards. Model-translated.
const WORDS: Record<string, string[]> = {
  en: [
    "Buy",
    "Sell",
    "Transfer",
    "Yours",
    "For sale",
    "Withdraw",
    "No longer for sale",
    "Someone else holds this item.",
  ],
  de: [
    "Kaufen",
    "Verkaufen",
    "Übertragen",
    "Gehört Ihnen",
    "Zum Verkauf",
    "Zurückziehen",
    "Nicht mehr im Angebot",
    "Dieser Artikel gehört jemand anderem.",
  ],
  fr: [
    "Acheter",
    "Vendre",
    "Transférer",
    "À vous",
    "En vente",
    "Retirer",
    "N’est plus en vente",
    "Cet article appartient à quelqu’un d’autre.",
  ],
  es: [
    "Comprar",
    "Vender",
    "Transferir",
    "Es tuyo",
    "En venta",
    "Retirar",
    "Ya no está en venta",
    "Este artículo es de otra persona.",
  ],
  it: [
    "Acquista",
    "Vendi",
    "Trasferisci",
    "È tuo",
    "In vendita",
    "Ritira",
    "Non più in vendita",
    "Questo articolo appartiene a qualcun altro.",
  ],
  nl: [
    "Kopen",
    "Verkopen",
    "Overdragen",
    "Van jou",
    "Te koop",
    "Intrekken",
    "Niet meer te koop",
    "Dit artikel is van iemand anders.",
  ],
  pl: [
    "Kup",
    "Sprzedaj",
    "Przekaż",
    "Twoje",
    "Na sprzedaż",
    "Wycofaj",
    "Już niedostępne",
    "Ten przedmiot należy do kogoś innego.",
  ],
  "pt-BR": [
    "Comprar",
    "Vender",
    "Transferir",
    "É seu",
    "À venda",
    "Retirar",
    "Não está mais à venda",
    "Este item pertence a outra pessoa.",
  ],
  ja: [
    "購入",
    "出品",
    "送る",
    "所有中",
    "出品中",
    "出品を取り消す",
    "販売終了",
    "このアイテムは他の人が所有しています。",
  ],
  ko: ["구매", "판매", "보내기", "보유 중", "판매 중", "판매 취소", "판매 종료", "다른 사람이 보유한 아이템입니다."],
  "zh-CN": ["购买", "出售", "转让", "已拥有", "出售中", "下架", "已不再出售", "此商品由他人持有。"],
  ar: ["شراء", "بيع", "تحويل", "ملكك", "معروض للبيع", "سحب العرض", "لم يعد معروضًا للبيع", "هذا العنصر ملك لشخص آخر."],
};

export const HostLanguage = createContext("en");

export function useHostWords(): Record<(typeof KEYS)[number], string> {
  const locale = useContext(HostLanguage);
  const words = locale === PSEUDO_LOCALE ? WORDS.en!.map(pseudoTranslate) : (WORDS[locale] ?? WORDS.en!);
  return Object.fromEntries(KEYS.map((key, index) => [key, words[index]])) as ReturnType<typeof useHostWords>;
}
