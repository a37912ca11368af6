import type { Address } from "viem";
import { quoted, RefundError, type RefundErrorCode } from "../../../state/error.js";
import { parseTokenId } from "../../../state/token-id.js";
import type { RefundItem } from "../../../state/types.js";

const ADDRESS = /^0x[\da-f]{40}$/;

/** Stands for the chain's own currency. */
export const NATIVE: Address = "0x0000000000000000000000000000000000000000";

/** An account that has never held anything. Not zero, which many views refuse. */
export const NOBODY: Address = "0x6e6f626f64792d6e6f626f64792d6e6f626f6479";

/** Addresses are lower case throughout: a checksum costs a hash for each item. */
export function parseAddress(value: unknown, name: string, code: RefundErrorCode): Address {
  const address = typeof value === "string" ? value.trim().toLowerCase() : "";
  if (ADDRESS.test(address)) return address as Address;
  throw new RefundError(code, `${name} ${quoted(value)} is not an address. Pass 0x and 40 hex digits.`);
}

export function accountKey(account: string): Address {
  return parseAddress(account, "account", "invalid-account");
}

export function contractOf({ contract }: RefundItem): Address {
  return parseAddress(contract, "contract", "invalid-item");
}

export function idOf({ tokenId }: RefundItem): bigint | undefined {
  return tokenId === undefined || tokenId === null ? undefined : parseTokenId(tokenId);
}

export function toAddress(value: bigint): Address {
  return `0x${value.toString(16).padStart(40, "0")}`;
}

export function parameterTypes(signature: string): string[] {
  return signature.slice(signature.indexOf("(") + 1, -1).match(/[^,]+/g) ?? [];
}
