export interface VocabularyViolation {
  /** The words as they were found. */
  term: string;
  /** What to say in their place. */
  use: string;
  message: string;
  /** Better avoided, but `defineCopy` lets it pass. */
  advice?: true;
}

// Each is a pattern in which a space stands for any separator or none. Longer phrases come first.
const RULES: [avoid: string, use: string, advice?: true][] = [
  ["(?:refund window )?epochs?|(?:unix )?time stamps?|block (?:number|height)s?|block #?\\d+", "Return by [date]"],
  ["(?:non|un) refundable(?: token)?(?: state)?|token state", "Final sale"],
  ["execut(?:e[ds]?|ing|ion)(?: (?:a |the )?refund(?: \\(\\w*\\))?)?|refund\\(\\w*\\)", "Request return"],
  ["request (?:a )?refund", "Request return"],
  ["revert(?:s|ed|ing)?", "Return not completed"],
  ["burn(?:s|ed|t|ing)?", "leaves your wallet"],
  ["gas (?:fee|price|limit|cost)s?|gas", "network fee"],
  ["g?wei", "an amount in its currency"],
  ["tx(?:n|id| hash)?|transaction hash|call data|nonce|0x[\\da-f]{6,}", "View in explorer"],
  ["(?:erc|eip|nep) \\d+|token id", "item"],
  ["smart contracts?", "the seller"],
  ["(?:on|off) chain", "on the network", true],
  [
    "(?:call|invok)(?:e|e?s|ed|ing)? (?:a |the )?refund (?:function|method)|refund (?:function|method)s?",
    "Request return",
    true,
  ],
];

const SEPARATOR = "[\\s\\p{Pd}_]{0,8}";
const WORD_PART = "\\p{sc=Latin}\\d";

/**
 * Finds avoided terms and protocol jargon, in any letter case. It knows English only.
 *
 * @example
 * checkVocabulary("Execute refund()"); // [{ term: "Execute refund()", use: "Request return", message: "Avoid …" }]
 */
export function checkVocabulary(text: string): VocabularyViolation[] {
  const plain = text.normalize("NFKC").replace(/\p{Cf}/gu, "");
  return [...plain.matchAll(pattern())].flatMap(([, ...groups]) => {
    const term = groups.find(Boolean)!;
    // In capitals it is Neo's currency.
    if (term === "GAS") return [];
    const [, use, advice] = RULES[groups.findIndex(Boolean)]!;
    return { term, use, message: `Avoid "${term}": say "${use}".`, ...(advice && { advice }) };
  });
}

let compiled: RegExp | undefined;

function pattern(): RegExp {
  const choices = (): string => RULES.map(([avoid]) => `(${avoid.replaceAll(" ", SEPARATOR)})`).join("|");
  // No lookbehind: Safari before 16.4 would throw as a locale loads.
  return (compiled ??= new RegExp(`(?:^|[^${WORD_PART}])(?:${choices()})(?![${WORD_PART}])`, "giu"));
}
