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
