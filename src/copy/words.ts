import { allEnglish } from "./english/all.js";
import type { RefundWording, RefundWords } from "./types.js";

let english: RefundWords | undefined;

export function wordsOf({ copy }: RefundWording): Readonly<RefundWords> {
  return copy?.words ?? (english ??= allEnglish());
}
