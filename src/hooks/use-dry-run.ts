import { useEffect } from "react";
import { dryRunsOf } from "../store/dry-runs.js";
import { Watcher } from "../store/watcher.js";
import type { RefundView } from "./use-view.js";

/** Keeps the holder's dry run current. It brings the code for that, so that no button waits on a chunk. */
export function useDryRun({ watcher }: RefundView, isWanted: boolean): void {
  useEffect(() => {
    if (!isWanted || !(watcher instanceof Watcher)) return;
    dryRunsOf(watcher.cache);
    return watcher.check();
  }, [watcher, isWanted]);
}
