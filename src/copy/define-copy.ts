import { quoted, RefundError } from "../state/error.js";
import { sealOf } from "./seal.js";
import type { RefundCopy, RefundWords } from "./types.js";
import { checkVocabulary } from "./vocabulary.js";
import { wordsOf } from "./words.js";

export interface DefineCopyOptions {
  /** The copy to start from. Default: English. */
  base?: RefundCopy;
  /** The words' language, as a BCP 47 tag. Default: the base's. */
  language?: string;
  dir?: "ltr" | "rtl";
}

/**
 * Replaces some or all of the words. Throws on an avoided term, on jargon, and on a lost or unknown `{name}`.
 *
 * @example
 * const copy = defineCopy({ requestReturn: "Send it back", returnBy: "Send it back by {date}" });
 */
export function defineCopy(changes: Partial<RefundWords>, options: DefineCopyOptions = {}): RefundCopy {
  const { base, dir = base?.dir } = options;
  const language = checkedLanguage(options.language ?? base?.language ?? "en");
  const english: Record<string, string> = wordsOf({});
  const problems = Object.entries(changes).flatMap(([key, text]) =>
    problemsOf(text, Object.hasOwn(english, key) ? english[key] : undefined).map((problem) => `${key}: ${problem}`),
  );
  if (problems.length) throw new RefundError("invalid-copy", problems.join("\n"));

  const words = Object.freeze({ ...wordsOf({ copy: base }), ...changes });
  return Object.freeze({ language, ...(dir && { dir }), words, seal: sealOf(words) }) as RefundCopy;
}

function checkedLanguage(language: string): string {
  try {
    return new Intl.Locale(language.trim().replaceAll("_", "-")).toString();
  } catch (cause) {
    throw new RefundError("invalid-copy", `Bad language ${quoted(language)}. Give one like "sv" or "pt-BR".`, {
      cause,
    });
  }
}

function problemsOf(text: unknown, original: string | undefined): string[] {
  const violations = checkVocabulary(typeof text === "string" ? text : `${JSON.stringify(text)}`)
    .filter(({ advice }) => !advice)
    .map(({ message }) => message);
  if (original === undefined) return [...violations, "There is no such string. See the type RefundWords for the keys."];
  if (typeof text !== "string" || !text.trim()) return ["Give it some text, or leave it out."];
  const expected = namesIn(original);
  return namesIn(text) === expected ? violations : [...violations, `It must hold ${expected || "no {name}"}.`];
}

function namesIn(text: string): string {
  return [...new Set(text.match(/\{\w+\}/g))].sort().join(" and ");
}
