import { useEffect } from "react";
import { isSettled } from "../state/select.js";
import type { RefundWatcher } from "../store/types.js";
import { keepChecked, type RefundView } from "./use-view.js";

/** The check that a button needs: it asks even a source that has no dry runs in bulk. */
export function keepCheckedInFull(watcher: RefundWatcher): () => void {
  return keepChecked(watcher, { button: true });
}

/** Keeps the view's dry run current while it is wanted. The options are those of `watcher.check`. */
export function useCheck({ watcher }: RefundView, isWanted: boolean, { button = true, fresh = false } = {}): void {
  useEffect(() => (isWanted ? keepChecked(watcher, { button, fresh }) : undefined), [watcher, isWanted, button, fresh]);
}

/** The terms are still being read or checked. A controlled state has no dry run to wait for, unless it says so. */
export function isChecking({ store, state }: RefundView): boolean {
  return store || typeof state === "string" ? !isSettled(state) : state.check === "checking";
}
