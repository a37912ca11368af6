/** JSON that keeps a bigint exact. */
export function encode(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) => (typeof value === "bigint" ? { $bigint: `${value}` } : value));
}

export function decode(text: string): unknown {
  return JSON.parse(text, (_, value) => (typeof value?.$bigint === "string" ? BigInt(value.$bigint) : value));
}

export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const left = a as Record<string, unknown>;
  const right = b as Record<string, unknown>;
  for (const name in left) if (!isSame(left[name], right[name])) return false;
  for (const name in right) if (left[name] === undefined && right[name] !== undefined) return false;
  return true;
}

/** Without the fields that are `undefined`, so that equal states compare equal. */
export function defined<const T extends object>(fields: T): T {
  const kept: Partial<T> = {};
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name];
  return kept as T;
}
