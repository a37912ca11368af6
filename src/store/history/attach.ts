import { lazyHistory } from "../../state/lazy-history.js";
import type { HistoryHost } from "./methods.js";
import type { RefundHistoryMethods } from "./types.js";

/** The store's methods that search the chain. Their code is imported when one is first called. */
export function attachHistory(host: HistoryHost): RefundHistoryMethods {
  let methods: RefundHistoryMethods | undefined;
  return lazyHistory(() => import("./methods.js").then(({ historyMethods }) => (methods ??= historyMethods(host))));
}
