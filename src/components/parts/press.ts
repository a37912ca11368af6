import type { MouseEvent, MouseEventHandler } from "react";
import type { Attributes } from "./element.js";

/**
 * The attributes of a button that runs the caller's handler and then `action`, unless that prevented it.
 * With no action it runs neither.
 */
export function pressable<T>(
  onClick: MouseEventHandler<T> | undefined,
  action: (() => unknown) | undefined,
): Attributes {
  function press(event: MouseEvent<T>): void {
    if (action) onClick?.(event);
    if (!event.defaultPrevented) action?.();
    // Inside a card that is one big link, or a form, the press is for this button alone.
    event.preventDefault();
    event.stopPropagation();
  }
  return { type: "button", onClick: press };
}
