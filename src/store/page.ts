export function isHidden(): boolean {
  return typeof document !== "undefined" && document.visibilityState === "hidden";
}

/** Calls back when the page is shown again or the network returns: timers may have slept in between. */
export function onWake(wake: () => void): () => void {
  if (typeof document === "undefined") return () => {};
  const listener = (): void => void (isHidden() || wake());
  document.addEventListener("visibilitychange", listener);
  window.addEventListener("online", listener);
  return () => {
    document.removeEventListener("visibilitychange", listener);
    window.removeEventListener("online", listener);
  };
}
