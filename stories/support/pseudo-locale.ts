const PLAIN = "aceinosuyzACEINOSUYZ";
const ACCENTED = "åçéîñöšüýžÅÇÉÎÑÖŠÜÝŽ";

/** Accented, bracketed and with words half as long again: what is cut off, or was never translated, stands out. */
export function pseudoTranslate(text: string): string {
  const stretch = (letter: string): string =>
    (ACCENTED[PLAIN.indexOf(letter)] ?? letter).repeat(/[aeiou]/.test(letter) ? 2 : 1);
  return `[${text.replace(/\{\w+\}|[a-z]/gi, (match) => (match.length > 1 ? match : stretch(match)))}]`;
}
