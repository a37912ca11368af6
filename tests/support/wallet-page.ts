import { getEventListeners, setMaxListeners } from "node:events";
import { onTestFinished, vi } from "vitest";

/** The little of a page that a store listens to, for a test that runs in Node. */
export function stubPage() {
  const window = new EventTarget();
  const document = Object.assign(new EventTarget(), { visibilityState: "visible" });
  setMaxListeners(1_000, window, document);
  const globals = {
    window,
    document,
    navigator: {},
    addEventListener: window.addEventListener.bind(window),
    removeEventListener: window.removeEventListener.bind(window),
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => void vi.unstubAllGlobals());

  const events = ["storage", "online", "focus", "visibilitychange", "eip6963:announceProvider"];
  return {
    listeners: () => events.flatMap((name) => [window, document].flatMap((on) => getEventListeners(on, name))).length,
    show(visibilityState: "visible" | "hidden") {
      document.visibilityState = visibilityState;
      document.dispatchEvent(new Event("visibilitychange"));
    },
  };
}

/** As when the network comes back: every store looks now, and not at its next poll. */
export function wake(): void {
  window.dispatchEvent(new Event("online"));
}

/** Returns the way to move the device's date, while timers run on as they were. */
export function movableDate(): (milliseconds: number) => void {
  const { now } = Date;
  let offset = 0;
  Date.now = () => now() + offset;
  onTestFinished(() => void (Date.now = now));
  return (milliseconds) => void (offset += milliseconds);
}
