import { clampChroma, formatHex, formatHex8, oklch, wcagContrast } from "culori";

export const SCHEMES = ["light", "dark"] as const;
export type Scheme = (typeof SCHEMES)[number];

// prettier-ignore
export const TOKENS = [
  "accent", "on-accent", "focus", "surface", "surface-muted", "text", "text-muted", "border", "positive",
  "positive-surface", "warning", "warning-surface", "info", "info-surface", "danger", "danger-surface", "overlay",
] as const;
type Token = (typeof TOKENS)[number];

/** In hex, by the token's name after `--refund-`. */
export type Palette = Record<Token, string>;

const TEXT = 4.5;
const GRAPHIC = 3;

/** What the components draw on what, and the contrast that WCAG 2.2 AA asks of it. */
const PAIRS: [front: Token, back: Token, least: number][] = [
  ["on-accent", "accent", TEXT],
  ["accent", "surface", GRAPHIC],
  ["focus", "surface", GRAPHIC],
  ["text", "surface", TEXT],
  ["text", "surface-muted", TEXT],
  ["text-muted", "surface", TEXT],
  ["text-muted", "surface-muted", TEXT],
  ["positive", "positive-surface", TEXT],
  ["positive", "surface", TEXT],
  ["warning", "warning-surface", TEXT],
  ["warning", "surface", TEXT],
  ["info", "info-surface", TEXT],
  ["danger", "danger-surface", TEXT],
  ["danger", "surface", TEXT],
];

export interface Contrast {
  front: Token;
  back: Token;
  ratio: number;
  least: number;
}

export function contrastsOf(palette: Palette): Contrast[] {
  return PAIRS.map(([front, back, least]) => {
    // Rounded down, so that 4.49 never reads as a pass.
    const ratio = Math.floor(wcagContrast(palette[front], palette[back]) * 10) / 10;
    return { front, back, ratio, least };
  });
}

const LIGHTNESS = {
  light: { surface: 0.995, muted: 0.96, border: 0.89, faint: 0.47, text: 0.22, tone: 0.43, tint: 0.95 },
  dark: { surface: 0.22, muted: 0.28, border: 0.36, faint: 0.77, text: 0.96, tone: 0.84, tint: 0.31 },
};
const STEP = 0.01;

/** Greys lean towards the brand. The states keep the hues that people know them by. */
export function paletteOf(brand: string, scheme: Scheme): Palette {
  const { l, c, h = 260 } = oklch(brand)!;
  const lightness = LIGHTNESS[scheme];
  const colour = (l: number, c: number, hue = h): string =>
    formatHex(clampChroma({ mode: "oklch", l, c, h: hue }, "oklch"));
  const grey = (l: number): string => colour(l, Math.min(c, 0.15) * (l > 0.98 ? 0.03 : 0.13));
  const tone = (hue: number): string => colour(lightness.tone, 0.12, hue);
  const tint = (hue: number): string => colour(lightness.tint, 0.045, hue);

  const [surface, text] = [grey(lightness.surface), grey(lightness.text)];
  const textOn = (back: string): string => (wcagContrast(surface, back) >= TEXT ? surface : text);
  // The brand itself where it can be read, and otherwise the nearest shade that can.
  let accent = brand;
  for (let shade = l; wcagContrast(accent, surface) < GRAPHIC || wcagContrast(accent, textOn(accent)) < TEXT;) {
    shade = scheme === "light" ? shade - STEP : Math.max(shade + STEP, 0.78);
    accent = colour(shade, c);
  }

  return {
    accent,
    "on-accent": textOn(accent),
    focus: accent,
    surface,
    "surface-muted": grey(lightness.muted),
    text,
    "text-muted": grey(lightness.faint),
    border: grey(lightness.border),
    positive: tone(155),
    "positive-surface": tint(155),
    warning: tone(65),
    "warning-surface": tint(80),
    info: tone(260),
    "info-surface": tint(260),
    danger: tone(27),
    "danger-surface": tint(27),
    overlay: formatHex8({ ...oklch(grey(0.18))!, alpha: 0.6 }),
  };
}
