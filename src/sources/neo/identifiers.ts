import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { quoted, RefundError, type RefundErrorCode } from "../../state/error.js";
import type { RefundItem } from "../../state/types.js";
import { reverse } from "./encoding.js";

/** A script hash as nodes print it: `0x`, then 40 lower-case digits, big-endian. */
export type Hash = string;

export interface TokenRef {
  contract: Hash;
  /** The token id's bytes. */
  id?: string;
}

const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const N3_VERSION = "35";
const MOST_REMEMBERED = 1_000;

// A list names a few contracts many times, and `key` runs for every item on every render.
const remembered = new Map<string, string>();

/** Reads an address, or a script hash with or without `0x`. */
export function toHash(value: unknown, code: RefundErrorCode): Hash {
  const text = typeof value === "string" ? value.trim() : "";
  const digits = /^(?:0x)?([\da-f]{40})$/i.exec(text)?.[1] ?? decodeAddress(text);
  if (digits) return `0x${digits.toLowerCase()}`;
  throw new RefundError(code, `${quoted(value)} is not a Neo N3 address or script hash.`);
}

export function parseItem({ chainId, contract, tokenId }: RefundItem): TokenRef {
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

/** The digits of the script hash that an N3 address stands for, if its checksum holds. */
function decodeAddress(address: string): string | undefined {
  if (remembered.has(address) || !/^N[1-9A-HJ-NP-Za-km-z]{33}$/.test(address)) return remembered.get(address);
  const bytes = [...address].reduce((sum, char) => sum * 58n + BigInt(BASE58.indexOf(char)), 0n).toString(16);
  const payload = bytes.slice(0, 42);
  const checksum = bytesToHex(sha256(sha256(hexToBytes(payload))));
  if (!payload.startsWith(N3_VERSION) || !checksum.startsWith(bytes.slice(42))) return undefined;
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  const digits = reverse(payload.slice(2));
  remembered.set(address, digits);
  return digits;
}
