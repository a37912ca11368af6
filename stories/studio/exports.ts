import { PSEUDO_LOCALE } from "../support/locales.js";
import { acceptedWords, coloursOf, type Design, encodeDesign, parseFont } from "./design.js";
import { type Scheme, SCHEMES } from "./palette.js";

/** The stories are drawn with this very text, so what is taken away is what was seen. */
export function cssOf(design: Design): string {
  const colours = (scheme: Scheme, indent: string): string =>
    Object.entries(coloursOf(design, scheme))
      .map(([token, hex]) => `${indent}--refund-${token}: ${hex};`)
      .join("\n");
  return `:root {
  --refund-font: ${parseFont(design.font) || "inherit"};
  --refund-radius: ${design.radius}px;
}

:root,
[data-refund-theme="light"] {
${colours("light", "  ")}
}

[data-refund-theme="dark"] {
${colours("dark", "  ")}
}

@media (prefers-color-scheme: dark) {
  :root {
${colours("dark", "    ")}
  }
}
`;
}

/** A module with one `defineCopy` call for each language that was changed. */
export function copyModuleOf(design: Design): string {
  const changed = Object.keys(design.words).filter(
    (locale) => locale !== PSEUDO_LOCALE && Object.keys(acceptedWords(design, locale)).length,
  );
  const nameOf = (locale: string): string => locale.replace("-", "");
  const imports = changed.flatMap((locale) =>
    locale === "en" ? [] : `import ${nameOf(locale)} from "refundkit/locales/${locale}";\n`,
  );
  const calls = (changed.length ? changed : ["en"]).map((locale) => {
    const words = JSON.stringify(acceptedWords(design, locale), null, 2);
    const call =
      locale === "en"
        ? `copy = defineCopy(${words})`
        : `${nameOf(locale)}Copy = defineCopy(${words}, { base: ${nameOf(locale)} })`;
    return `export const ${call};\n`;
  });
  return `import { defineCopy } from "refundkit/core";\n${imports.join("")}\n// Pass it on: <RefundProvider copy={…}>\n${calls.join("\n")}`;
}

/** In the Design Tokens Community Group's format, with colours in hex, which is how Figma's plug-ins read it. */
export function designTokensOf(design: Design): string {
  const colours = SCHEMES.map((scheme) => {
    const tokens = Object.entries(coloursOf(design, scheme));
    return [scheme, Object.fromEntries(tokens.map(([token, $value]) => [token, { $type: "color", $value }]))];
  });
  const fonts = parseFont(design.font).split(", ");
  const shape = {
    radius: { $type: "dimension", $value: `${design.radius}px` },
    font: { $type: "fontFamily", $value: fonts.map((font) => font.replaceAll('"', "")) },
  };
  return `${JSON.stringify({ refund: { ...Object.fromEntries(colours), ...shape } }, null, 2)}\n`;
}

export function linkOf(design: Design, storyId: string, { theme, locale }: Record<string, string>): string {
  const globals = `theme:${theme};locale:${locale};design:${encodeDesign(design)}`;
  return new URL(`./?path=/story/${storyId}&globals=${globals}`, location.href).href;
}
