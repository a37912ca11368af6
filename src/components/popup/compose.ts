import type { SyntheticEvent } from "react";

/** The caller's handler, and then ours unless that one prevented it. */
export function compose<Event extends SyntheticEvent>(
  theirs: ((event: Event) => void) | undefined,
  ours: (event: Event) => void,
): (event: Event) => void {
  return (event) => {
    theirs?.(event);
    if (!event.defaultPrevented) ours(event);
  };
}
