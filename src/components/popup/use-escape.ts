import { useEffect } from "react";
import { listenFirst, swallow } from "./dom.js";
import { useLatest } from "./use-latest.js";

/** Safari ends a composition before it reports the key, and then only the key code tells. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

const openPopups: object[] = [];

/** Gives Escape to the popup that opened last, if it `wants` it, and to nothing else on the page. */
export function useEscape(onEscape: (event: KeyboardEvent) => void, wants?: (event: KeyboardEvent) => boolean): void {
  const latest = useLatest({ onEscape, wants });
  useEffect(() => {
    openPopups.push(latest);
    const stop = listenFirst({
      keydown(event) {
        if (event.key !== "Escape" || openPopups.at(-1) !== latest || latest.current.wants?.(event) === false) return;
        if (isComposing(event)) return event.stopImmediatePropagation();
        latest.current.onEscape(event);
        swallow(event);
      },
    });
    return () => {
      openPopups.splice(openPopups.indexOf(latest), 1);
      stop();
    };
  }, [latest]);
}
