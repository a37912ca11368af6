import { useEffect } from "react";
import { isComposing, listenFirst, swallow } from "./dom.js";
import { useLatest } from "./use-latest.js";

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
