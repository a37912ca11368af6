import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import type { RefundItem, RefundSale } from "../state/types.js";
import type { RefundResult, RefundWatcher } from "../store/types.js";
import { useRefundStore } from "./context.js";
import { keepChecked } from "./use-view.js";

export interface UseRefundsOptions {
  /** Dry-runs every item, in view or not, so that a filter agrees with the badges. Default: false. */
  check?: boolean;
  /** Gives the terms that a buyer would get. Default: the account's own. */
  sale?: RefundSale;
}

/** One item's result, with the item as it was given. */
export type RefundItemResult<Item extends RefundItem = RefundItem> = RefundResult & { item: Item };

/**
 * A result for each item, in order, to filter and sort by. The list keeps its identity until one of them changes.
 *
 * @example
 * const refundable = useRefunds(items, { check: true, sale: "resale" }).filter(isRefundable);
 */
export function useRefunds<Item extends RefundItem>(
  items: readonly Item[],
  { check = false, sale }: UseRefundsOptions = {},
): RefundItemResult<Item>[] {
  const store = useRefundStore();
  const watchers = useStableList(useMemo(() => items.map((item) => store.watch(item, { sale })), [store, items, sale]));
  const results = useResults(watchers);
  useEffect(() => (check ? stopAll(watchers.map((watcher) => keepChecked(watcher))) : undefined), [watchers, check]);
  const given = useStableList(items, haveSameFields);
  return useMemo(() => results.map((result, index) => withItem(result, given[index]!)), [results, given]);
}

const lastPairs = new WeakMap<RefundResult, RefundItemResult>();

/** The same object for as long as neither changes, so that a memoised row is not rendered for its neighbour's sake. */
function withItem<Item extends RefundItem>(result: RefundResult, item: Item): RefundItemResult<Item> {
  let pair = lastPairs.get(result);
  if (!pair || pair.item !== item) lastPairs.set(result, (pair = { ...result, item }));
  return pair as RefundItemResult<Item>;
}

/** Subscribes to any number of watchers as one. */
export function useResults(watchers: readonly RefundWatcher[]): RefundResult[] {
  const stable = useStableList(watchers);
  const list = useMemo(() => watchList(stable), [stable]);
  return useSyncExternalStore(list.subscribe, list.getSnapshot, list.getServerSnapshot);
}

/** A list written inline is new on every render, though its members are not. */
function useStableList<T>(list: readonly T[], isSame?: (a: T, b: T) => boolean): readonly T[] {
  const kept = useRef(list);
  if (!haveSameMembers(kept.current, list, isSame)) kept.current = list;
  return kept.current;
}

interface ListWatcher {
  subscribe: (onChange: () => void) => () => void;
  getSnapshot: () => RefundResult[];
  getServerSnapshot: () => RefundResult[];
}

function watchList(watchers: readonly RefundWatcher[]): ListWatcher {
  let results: RefundResult[] | undefined;
  let serverResults: RefundResult[] | undefined;
  const gather = (): RefundResult[] => {
    const fresh = watchers.map((watcher) => watcher.getSnapshot());
    return (results = results && haveSameMembers(results, fresh) ? results : fresh);
  };
  return {
    subscribe(onChange) {
      let isQueued = false;
      // One reading changes every item in turn: gathering after each would be quadratic.
      const changed = (): void => {
        if (isQueued) return;
        isQueued = true;
        queueMicrotask(() => {
          isQueued = false;
          gather();
          onChange();
        });
      };
      const stop = stopAll(watchers.map((watcher) => watcher.subscribe(changed)));
      gather();
      return stop;
    },
    getSnapshot: () => results ?? gather(),
    getServerSnapshot: () => (serverResults ??= watchers.map((watcher) => watcher.getServerSnapshot())),
  };
}

function stopAll(stops: (() => void)[]): () => void {
  return () => stops.forEach((stop) => stop());
}

function haveSameMembers<T>(a: readonly T[], b: readonly T[], isSame: (a: T, b: T) => boolean = Object.is): boolean {
  return a === b || (a.length === b.length && a.every((member, index) => isSame(member, b[index]!)));
}

/** For items written inline, whose `terms` are new objects too. */
function haveSameFields(a: object, b: object): boolean {
  if (a === b) return true;
  if (a?.constructor !== Object || b?.constructor !== Object) return false;
  return haveSameMembers(
    Object.entries(a),
    Object.entries(b),
    ([name, one], [otherName, other]) =>
      name === otherName && (name === "terms" ? haveSameFields(one, other) : one === other),
  );
}
