import type { RefundView } from "./use-view.js";

/**
 * As `watcher.check`, but it lets go a moment late. A ref or terms that are written inline start the check anew on every
 * render, and a gap would change the state and so cause the next render.
 */
export function keepChecked(watcher: RefundView["watcher"], { button = false, fresh = false } = {}): () => void {
  const release = watcher.check({ button, fresh });
  return () => queueMicrotask(release);
}
