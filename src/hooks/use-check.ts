import { useEffect } from "react";
import { isSettled } from "../state/select.js";
import type { RefundView } from "./use-view.js";

/** Keeps the view's dry run current while it is wanted. The options are those of `watcher.check`. */
export function useCheck({ watcher }: RefundView, isWanted: boolean, { button = true, fresh = false } = {}): void {
  useEffect(() => (isWanted ? watcher.check({ button, fresh }) : undefined), [watcher, isWanted, button, fresh]);
}

/** The terms are still being read or checked. A controlled state has no dry run to wait for, unless it says so. */
export function isChecking({ store, state }: RefundView): boolean {
  return store || typeof state === "string" ? !isSettled(state) : state.check === "checking";
}
