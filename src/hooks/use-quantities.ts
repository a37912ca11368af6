import { useState } from "react";
import { formatQuantity, parseQuantity } from "../copy/quantity.js";
import type { RefundWording } from "../copy/types.js";
import type { RefundAmount, RefundLine } from "../state/types.js";
import type { RefundResult } from "../store/types.js";

/** The quantity of one divisible line, as the buyer edits it. */
export interface QuantityField {
  text: string;
  setText(text: string): void;
  setMax(): void;
  max: RefundAmount;
  /** In base units. Left out while `message` says what is wrong with the text. */
  value?: bigint;
  message?: string;
}

export function lineName({ item }: RefundLine): string {
  return `${item?.chainId} ${item?.contract} ${item?.tokenId}`;
}

export function useQuantities(
  lines: readonly RefundLine[],
  results: RefundResult[],
  wording: RefundWording,
): { fields: (QuantityField | undefined)[]; isEdited: boolean; reset(): void } {
  // `null` is "Max", which follows the holding if that changes.
  const [typed, setTyped] = useState<Record<string, string | null>>({});
  const fields = lines.map((line, index): QuantityField | undefined => {
    const { returnable: max, window } = results[index]?.state ?? {};
    if (!max?.value || window?.status !== "open") return undefined;
    const name = lineName(line);
    const set = (text: string | null): void => setTyped((others) => ({ ...others, [name]: text }));
    const preset = typed[name] === null ? max.value : (line.quantity ?? max.value);
    const text = typed[name] ?? formatQuantity(preset, max.decimals, wording);
    const { value, message } = parseQuantity(text, {
      ...wording,
      decimals: max.decimals,
      symbol: max.symbol,
      max: max.value,
    });
    return { text, setText: set, setMax: () => set(null), max, value, message };
  });
  const isEdited = Object.keys(typed).length > 0;
  return { fields, isEdited, reset: () => void (isEdited && setTyped({})) };
}
