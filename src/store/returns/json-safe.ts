import type { RefundItem } from "../../state/types.js";

/** The same shape with each `bigint` as a decimal string, and each error as its name, code and message. */
export type JsonSafe<T> = T extends bigint
  ? string
  : T extends Error
    ? { name: string; code?: string; message: string }
    : T extends object
      ? { [Key in keyof T as Exclude<Key, "cause">]: JsonSafe<T[Key]> }
      : T;

/**
 * An event, a return or a checkout's terms as plain JSON, for analytics or a server. Amounts stay exact. A raw `cause`
 * is left out, because it can hold the node's URL, and an item keeps only what names it.
 *
 * @example
 * <RefundProvider onEvent={(event) => analytics.track("refund", toJsonSafe(event))} />;
 */
export function toJsonSafe<T extends object>(value: T): JsonSafe<T> {
  return JSON.parse(JSON.stringify(value, replacer)) as JsonSafe<T>;
}

function replacer(key: string, value: unknown): unknown {
  if (key === "cause") return undefined;
  if (typeof value === "bigint") return String(value);
  if (value instanceof Error)
    return { name: value.name, code: (value as { code?: string }).code, message: value.message };
  if (key !== "item" || !value || typeof value !== "object") return value;
  const { chainId, contract, tokenId, name } = value as RefundItem;
  return { chainId, contract, tokenId, name };
}
