// Bytes, and the values that a script leaves on the stack.
// Bytes are lower-case hex strings throughout: scripts are then built by joining, and compared with `===`.

export function reverse(hex: string): string {
  return (hex.match(/../g) ?? []).reverse().join("");
}

export function toBase64(hex: string): string {
  return btoa(hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16))));
}

export function fromBase64(base64: string): string {
  return fromAscii(atob(base64));
}

export function fromAscii(text: string): string {
  return text.replace(/[^]/g, (char) => char.charCodeAt(0).toString(16).padStart(2, "0"));
}

export function littleEndian(value: bigint | number, size: number): string {
  return reverse(value.toString(16).padStart(size * 2, "0"));
}

/** A value from a contract, which may be of any type. Each reader gives `undefined` for a type it cannot use. */
export type StackItem = { type: string; value?: unknown } | undefined;

export function asBytes(item: StackItem): string | undefined {
  return item?.type === "ByteString" || item?.type === "Buffer" ? fromBase64(item.value as string) : undefined;
}

/** A number that comes straight from storage is still little-endian bytes. */
export function asInteger(item: StackItem): bigint | undefined {
  if (item?.type === "Integer") return BigInt(item.value as string);
  const bytes = asBytes(item);
  if (bytes === undefined || bytes.length > 64) return undefined;
  return BigInt.asIntN(bytes.length * 4, BigInt(`0x0${reverse(bytes)}`));
}

export function asHash(item: StackItem): string | undefined {
  const bytes = asBytes(item);
  return bytes?.length === 40 ? `0x${reverse(bytes)}` : undefined;
}

export function asList(item: StackItem): StackItem[] | undefined {
  return Array.isArray(item?.value) ? item.value : undefined;
}

export function isTrue(item: StackItem): boolean {
  return item?.value === true;
}
