import { RefundError } from "../state/error.js";
import type { RefundCopy, RefundWords } from "./types.js";

/** A checksum, not a secret: it catches words that skipped the rules, and survives the trip from a server. */
export function sealOf(words: RefundWords): number {
  const text = Object.values(words).join("\n");
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}

export function assertSealed(copy: RefundCopy): void {
  if (copy.words && copy.seal === sealOf(copy.words)) return;
  throw new RefundError("invalid-copy", "`copy` must be a locale import or what defineCopy() returned, unchanged.");
}
