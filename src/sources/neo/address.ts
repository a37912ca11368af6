import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes } from "@noble/hashes/utils.js";
import { reverse } from "./bytes.js";

const BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
const N3_VERSION = "35";
const MOST_REMEMBERED = 1_000;

// A list names a few contracts many times, and `key` runs for every item on every render.
const remembered = new Map<string, string>();

/** The digits of the script hash that an N3 address stands for, if its checksum holds. */
export function decodeAddress(address: string): string | undefined {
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
