import { useEffect } from "react";

/**
 * Puts a popup's link after its trigger in the tab order, though the popup is at the end of the page.
 * Returns what to call before the popup closes, so that focus is not lost with it.
 */
export function useTabInto(trigger: HTMLElement | null | undefined, popupId: string): () => void {
  useEffect(() => {
    if (!trigger) return;
    const onKeyDown = (event: KeyboardEvent): void => {
      const link = event.key === "Tab" && !event.defaultPrevented && linkIn(popupId);
      if (!link) return;
      if (event.target === link) {
        // The browser goes on from wherever focus now is.
        trigger.focus();
        if (event.shiftKey) event.preventDefault();
      } else if (event.target === trigger && !event.shiftKey) {
        link.focus();
        // A host's dialog may take focus straight back, and Tab must then go on as usual.
        if (document.activeElement === link) event.preventDefault();
      }
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, [trigger, popupId]);

  return () => void (document.activeElement === linkIn(popupId) && trigger?.focus({ preventScroll: true }));
}

function linkIn(popupId: string): HTMLElement | null | undefined {
  return document.getElementById(popupId)?.querySelector("a");
}
