import { quoted, RefundError } from "./error.js";
import type { RefundItem } from "./types.js";

const WHOLE_NUMBER = /^(\d{1,78}|0x[\da-f]{1,64})$/i;
const ID_LIMIT = 2n ** 256n;

/** Reads 42, 42n, "42" and "0x2a" as one id. */
export function parseTokenId(id: NonNullable<RefundItem["tokenId"]>): bigint {
  if (typeof id === "number" && id > Number.MAX_SAFE_INTEGER) {
    throw new RefundError("invalid-item", `tokenId ${id} is past 2^53 and has lost digits. Pass a bigint or a string.`);
  }
  const isWhole =
    typeof id === "string" ? WHOLE_NUMBER.test(id.trim()) : typeof id === "bigint" || Number.isInteger(id);
  const value = isWhole ? BigInt(id) : -1n;
  if (value >= 0n && value < ID_LIMIT) return value;
  throw new RefundError(
    "invalid-item",
    `tokenId ${quoted(id)} is not a whole number from 0 to 2^256 - 1. Pass one as 42, 42n, "42" or "0x2a".`,
  );
}
