import { quoted, RefundError, type RefundErrorCode } from "../../state/error.js";
import type { RefundItem } from "../../state/types.js";
import { decodeAddress } from "./address.js";

/** A script hash as nodes print it: `0x`, then 40 lower-case digits, big-endian. */
export type Hash = string;

export interface Subject {
  contract: Hash;
  /** The token id's bytes. */
  id?: string;
}

/** Reads an address, or a script hash with or without `0x`. */
export function toHash(value: unknown, code: RefundErrorCode): Hash {
  const text = typeof value === "string" ? value.trim() : "";
  const digits = /^(?:0x)?([\da-f]{40})$/i.exec(text)?.[1] ?? decodeAddress(text);
  if (digits) return `0x${digits.toLowerCase()}`;
  throw new RefundError(code, `${quoted(value)} is not a Neo N3 address or script hash.`);
}

export function subjectOf({ chainId, contract, tokenId }: RefundItem): Subject {
  if (chainId !== Number(chainId) >>> 0) {
    throw new RefundError("invalid-item", `chainId ${quoted(chainId)} is not a network magic.`);
  }
  const hash = toHash(contract, "invalid-item");
  if (tokenId === undefined) return { contract: hash };
  // A number is refused: contracts store 42 as 0x2a, as "42" or padded, and a guess could name another token.
  const match = typeof tokenId === "string" && /^(?:0x|(?!$))((?:[\da-f]{2}){0,64})$/i.exec(tokenId.trim());
  if (match) return { contract: hash, id: match[1]!.toLowerCase() };
  throw new RefundError("invalid-item", `tokenId ${quoted(tokenId)} is not up to 64 bytes in hex, such as "0x2a".`);
}
