import type { CSSProperties } from "react";

/** The design tokens, without their `--refund-` prefix. */
export const TOKENS = [
  ...["font", "radius", "surface", "surface-muted", "text", "text-muted", "border", "shadow", "overlay", "z-index"],
  ...["accent", "on-accent", "focus", "positive", "positive-surface", "warning", "warning-surface"],
  ...["danger", "danger-surface", "info", "info-surface"],
];

/** A portal leaves its ancestors behind, so it takes along the tokens and font that its anchor has. */
export function inheritedLook(anchor: Element): CSSProperties {
  const computed = getComputedStyle(anchor);
  const look: Record<string, string> = { "--refund-font": computed.fontFamily };
  for (const token of TOKENS) {
    const value = computed.getPropertyValue(`--refund-${token}`);
    if (value) look[`--refund-${token}`] = value;
  }
  return look;
}

/** For a portal's `dir`, where the words bring no direction of their own. */
export function inheritedDirection(anchor: Element): string | undefined {
  return getComputedStyle(anchor).direction || undefined;
}
