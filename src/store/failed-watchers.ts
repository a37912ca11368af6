import { RefundError } from "../state/error.js";
import type { RefundItem } from "../state/types.js";
import type { Session } from "./session.js";
import type { RefundResult, RefundWatcher } from "./types.js";

/** Stand-ins for items that the source cannot even name, so that each fails alone. Each fault is reported once. */
export function failedWatchers(session: Session): (item: RefundItem, cause: unknown) => RefundWatcher {
  const watchers = new Map<string, RefundWatcher>();
  const reported = new Set<string>();
  const release = (): void => {};

  return (item, cause) => {
    const error =
      cause instanceof RefundError ? cause : new RefundError("invalid-item", `Bad item: ${cause}`, { cause });
    const key = JSON.stringify([item?.chainId, item?.contract, item?.tokenId].map(String));
    const result: RefundResult = { status: "unavailable", error };
    const watcher = watchers.get(key + error.message) ?? {
      key,
      subscribe() {
        if (!reported.has(error.message)) session.report(error, item);
        reported.add(error.message);
        return release;
      },
      getSnapshot: () => result,
      getServerSnapshot: () => result,
      now: Date.now,
      check: () => release,
    };
    watchers.set(key + error.message, watcher);
    return watcher;
  };
}
