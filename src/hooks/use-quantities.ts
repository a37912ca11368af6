import { useState } from "react";
import { formatQuantity, parseQuantity } from "../copy/quantity.js";
import type { RefundWording } from "../copy/types.js";
import type { RefundAmount, RefundItem, RefundLine, RefundPlan } from "../state/types.js";
import type { RefundResult } from "../store/types.js";

/** The quantity of one divisible line, as the buyer edits it. */
export interface QuantityField {
  /** What the field shows. */
  text: string;
  setText(text: string): void;
  /** Chooses all that can be returned. */
  setMax(): void;
  max: RefundAmount;
  /** Says what is wrong with the text. */
  message?: string;
}

export interface Quantities {
  fields: (QuantityField | undefined)[];
  /** The lines as edited. "Max" is a line with no quantity. */
  asked: RefundLine[];
  isEdited: boolean;
  /** Takes the true maximum from a plan for `asked`: a holding can include gifts, or have grown since it was read. */
  learn(plan: RefundPlan): void;
  reset(): void;
  /** Keeps what is chosen past `reset`, for as long as the holding and the line stay as they are. */
  keep(): void;
}

interface Choice {
  /** `null` is "Max". Left out while the buyer has not touched the field. */
  typed?: string | null;
  most: bigint;
}

export function useQuantities(
  lines: readonly RefundLine[],
  results: RefundResult[],
  account: string | null,
  wording: RefundWording,
  keyOf: (item: RefundItem) => string,
): Quantities {
  const [typed, setTyped] = useState<Record<string, Choice["typed"]>>({});
  const [found, setFound] = useState<Record<string, bigint | undefined>>({});
  const [kept, setKept] = useState<Record<string, Choice>>({});
  const choices: typeof kept = {};
  const asked = [...lines];
  const holdingAt = (index: number): string =>
    `${account} ${keyOf(lines[index]!.item)} ${results[index]?.state?.returnable?.value}`;

  const fields = lines.map((line, index): QuantityField | undefined => {
    const { returnable, window } = results[index]?.state ?? {};
    if (!returnable?.value || window?.status !== "open") return undefined;
    const name = keyOf(line.item);
    const occasion = `${holdingAt(index)} ${line.quantity}`;
    const chosen = name in typed ? typed[name] : kept[occasion]?.typed;
    const max = { ...returnable, value: found[holdingAt(index)] ?? kept[occasion]?.most ?? returnable.value };
    choices[occasion] = { typed: chosen, most: max.value };
    const isMax = chosen === null || (chosen === undefined && line.quantity === undefined);
    const text = chosen ?? formatQuantity(isMax ? max.value : line.quantity!, max.decimals, wording);
    const parsed = isMax ? undefined : parseQuantity(text, { ...wording, ...max, max: max.value });
    asked[index] = { item: line.item, quantity: parsed?.value };
    const set = (next: string | null): void => setTyped((others) => ({ ...others, [name]: next }));
    return { text, setText: set, setMax: () => set(null), max, message: parsed?.message };
  });

  return {
    fields,
    asked,
    isEdited: Object.keys(typed).length > 0,
    learn(plan) {
      const planned = new Map(
        plan.calls.flatMap((call) => call.lines).map((line) => [keyOf(line.item), line.quantity]),
      );
      const maxima = asked.flatMap((line, index) =>
        fields[index] && line.quantity === undefined ? [[holdingAt(index), planned.get(keyOf(line.item))]] : [],
      );
      if (maxima.length) setFound((others) => ({ ...others, ...Object.fromEntries(maxima) }));
    },
    reset() {
      setTyped({});
      setFound({});
    },
    keep: () => setKept(choices),
  };
}
