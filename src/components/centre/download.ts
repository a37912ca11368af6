/** The attributes of a link that saves this text as a file. */
export function download(name: string, type: string, text: string): { href: string; download: string } {
  // Through bytes, since half of a surrogate pair in a name would make `encodeURIComponent` throw.
  const wellFormed = new TextDecoder().decode(new TextEncoder().encode(text));
  return { href: `data:${type};charset=utf-8,${encodeURIComponent(wellFormed)}`, download: name };
}
