import { type ReactElement, useId } from "react";
import { formatAmount } from "../copy/amount.js";
import { fill } from "../copy/format.js";
import type { RefundWording } from "../copy/types.js";
import { wordsOf } from "../copy/words.js";
import type { QuantityField } from "../hooks/use-quantities.js";

export function QuantityInput({ field, wording }: { field: QuantityField; wording: RefundWording }): ReactElement {
  const id = useId();
  const words = wordsOf(wording);
  return (
    <div data-refund-part="quantity">
      <label data-refund-part="label" htmlFor={id}>
        {words.quantity}
      </label>
      <input
        id={id}
        data-refund-part="input"
        inputMode={field.max.decimals ? "decimal" : "numeric"}
        autoComplete="off"
        value={field.text}
        onChange={(event) => field.setText(event.target.value)}
        aria-invalid={!!field.message}
        aria-describedby={`${id}-hint`}
      />
      <button type="button" data-refund-part="max" onClick={field.setMax}>
        {words.quantityMax}
      </button>
      <p id={`${id}-hint`} data-refund-part="hint" data-invalid={field.message && ""} aria-live="polite">
        {field.message ?? fill(words.quantityAvailable, { amount: formatAmount(field.max, wording) })}
      </p>
    </div>
  );
}
