/** Text from a chain or a listing: cut to length, and unable to reorder the words around it. */
export function untrusted(text: string, limit: number): string {
  const characters = [
    ...String(text)
      .slice(0, limit * 4)
      .replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, " ")
      .trim(),
  ];
  return characters.length > limit ? `${characters.slice(0, limit - 1).join("")}…` : characters.join("");
}
