import { type CSSProperties, useEffect, useState } from "react";
import { ancestorsOf } from "./dom.js";

/** The design tokens, without their `--refund-` prefix. */
export const TOKENS = [
  ...["font", "radius", "surface", "surface-muted", "text", "text-muted", "border", "shadow", "overlay", "z-index"],
  ...["accent", "on-accent", "focus", "positive", "positive-surface", "warning", "warning-surface"],
  ...["danger", "danger-surface", "info", "info-surface"],
];

interface Look {
  style: CSSProperties;
  dir: string | undefined;
}

function lookOf(anchor: Element): Look {
  const computed = getComputedStyle(anchor);
  const style: Record<string, string> = { "--refund-font": computed.fontFamily };
  for (const token of TOKENS) {
    const value = computed.getPropertyValue(`--refund-${token}`);
    if (value) style[`--refund-${token}`] = value;
  }
  return { style, dir: computed.direction || undefined };
}

/** A portal leaves its ancestors behind, so it takes along its anchor's tokens, font and direction, as they change. */
export function useLook(anchor: Element): Look {
  const [look, setLook] = useState(() => lookOf(anchor));
  useEffect(() => {
    const read = (): void => {
      const next = lookOf(anchor);
      if (JSON.stringify(next) !== JSON.stringify(look)) setLook(next);
    };
    const observer = new MutationObserver(read);
    for (const each of ancestorsOf(anchor)) observer.observe(each, { attributes: true });
    read();
    return () => observer.disconnect();
  }, [anchor, look]);
  return look;
}
