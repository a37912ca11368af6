import { listingEnglish } from "./english-listing.js";
import { otherEnglish } from "./english.js";
import type { RefundWording, RefundWords } from "./types.js";

let english: RefundWords | undefined;

export function wordsOf({ copy }: RefundWording): Readonly<RefundWords> {
  return copy?.words ?? (english ??= { ...listingEnglish, ...otherEnglish });
}
