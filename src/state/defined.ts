/** Without the fields that are `undefined`, so that equal states compare equal. */
export function defined<const T extends object>(fields: T): T {
  const kept: Partial<T> = {};
  for (const name in fields) if (fields[name] !== undefined) kept[name] = fields[name];
  return kept as T;
}
