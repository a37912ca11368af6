// What the searches of every chain share.

import { quoted, RefundError } from "../state/error.js";
import type { RefundCollection } from "../state/history.js";
import type { RefundItem } from "../state/types.js";

export const DEFAULT_BUDGET = 200;

/** An item that was found, named after its collection. */
export function itemOf({ chainId, contract, name }: RefundCollection, tokenId?: bigint | string): RefundItem {
  if (tokenId === undefined) return { chainId, contract, ...(name && { name }) };
  return { chainId, contract, tokenId, ...(name && { name: `${name} #${tokenId}` }) };
}

/** In lower case and with `0x`, however it was written. */
export function parseTransactionHash(value: unknown): `0x${string}` {
  const digits = /^(?:0x)?([\da-f]{64})$/i.exec(String(value).trim())?.[1];
  if (digits) return `0x${digits.toLowerCase()}`;
  const message = `transaction ${quoted(value)} is not a transaction's hash. Pass 0x and 64 hex digits.`;
  throw new RefundError("invalid-option", message);
}
