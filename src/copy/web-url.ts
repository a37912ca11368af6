/** An http(s) address, from a string or a `URL`. Anything else gives nothing. */
export function webUrl(url: unknown): string | undefined {
  const text = typeof url === "string" || url instanceof URL ? `${url}`.trim() : "";
  return /^https?:\/\//i.test(text) ? text : undefined;
}
