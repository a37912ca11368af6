import { useSyncExternalStore } from "react";
import type { RefundWording, RefundWords } from "../copy/types.js";
import { wordsOf } from "../copy/words.js";
import { useSettings } from "./context.js";
import { subscribeToNothing } from "./react-utils.js";

/** The provider's language. It can be given as the last argument of `formatAmount`, `describePlan` and the like. */
export interface UseRefundCopyResult extends RefundWording {
  words: Readonly<RefundWords>;
  /** The words' language, as a BCP 47 tag. */
  language: string;
  dir: "ltr" | "rtl";
}

/**
 * The provider's words, locale and time zone. It needs no source.
 *
 * @example
 * const copy = useRefundCopy();
 * const line = `${copy.words.youReceive} ${formatAmount(amount, copy)}`;
 */
export function useRefundCopy(): UseRefundCopyResult {
  const settings = useSettings();
  // Hydration must repeat the server's locale.
  const wording = useSyncExternalStore(
    subscribeToNothing,
    () => settings.wording,
    () => settings.serverWording,
  );
  const { language = "en", dir = "ltr" } = wording.copy ?? {};
  return { ...wording, words: wordsOf(wording), language, dir };
}
