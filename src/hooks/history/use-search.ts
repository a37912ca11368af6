import { useEffect, useRef, useState } from "react";
import { type RefundError, toRefundError } from "../../state/error.js";
import type { RefundCollection, RefundSearchResult } from "../../state/history.js";
import type { RefundFindOptions } from "../../store/history/types.js";
import type { RefundStore } from "../../store/types.js";
import { useRefundStore } from "../context.js";
import { byValue } from "../react-utils.js";
import { useAccount } from "../use-account.js";

export interface SearchState {
  /** `partial`: the search stopped at its budget. `error`: some of it failed. Either way what was found is given. */
  status: "not-connected" | "loading" | "complete" | "partial" | "error";
  /** Nothing is missing. */
  complete: boolean;
  error?: RefundError;
  /** Goes on with a search that is `partial`, or tries a failed one again. */
  findMore(): void;
}

export interface Searcher<Found> {
  /** In milliseconds. */
  pollEvery: number;
  search(
    store: RefundStore,
    collections: readonly RefundCollection[],
    options: RefundFindOptions<Found[]>,
  ): Promise<RefundSearchResult & { found: Found[] }>;
  /** Tells one find from another. */
  keyOf(store: RefundStore, found: Found): string;
}

type Shown<Found> = Pick<SearchState, "status" | "error"> & { found: Found[] };

// One change, such as a return, brings several notices.
const SETTLE_FOR = 300;
/** Enough to keep up with new blocks. Only the buyer's asking spends a whole budget on older ones again. */
const KEEP_UP_BUDGET = 10;
const LOADING: Shown<never> = { status: "loading", found: [] };
const NOT_CONNECTED: Shown<never> = { status: "not-connected", found: [] };

/** Runs a search for the connected account, and again at each poll and whenever the store tells of a change. */
export function useSearch<Found>(
  collections: readonly RefundCollection[],
  searcher: Searcher<Found>,
): SearchState & { found: Found[]; searchKey: string } {
  const store = useRefundStore();
  const { account } = useAccount();
  const searchKey = `${account} ${byValue(collections)}`;
  const [result, setResult] = useState<{ store: RefundStore; searchKey: string; shown: Shown<Found> }>();
  const latest = useRef({ collections, findMore: (): void => {} });
  latest.current.collections = collections;

  useEffect(() => {
    if (!account) return;
    const runner = startSearching(store, account, latest.current.collections, searcher, (shown) =>
      setResult({ store, searchKey, shown }),
    );
    latest.current.findMore = runner.findMore;
    return runner.stop;
  }, [store, account, searchKey, searcher]);

  const isCurrent = result?.store === store && result.searchKey === searchKey;
  const shown = !account ? NOT_CONNECTED : isCurrent ? result.shown : LOADING;
  return { ...shown, searchKey, complete: shown.status === "complete", findMore: () => latest.current.findMore() };
}

/** The account is named, as the store's own may have changed by the time that a search begins. */
function startSearching<Found>(
  store: RefundStore,
  account: string,
  collections: readonly RefundCollection[],
  { search, keyOf, pollEvery }: Searcher<Found>,
  onChange: (shown: Shown<Found>) => void,
): { findMore(): void; stop(): void } {
  const controller = new AbortController();
  const { signal } = controller;
  let shown: Shown<Found> = LOADING;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isRunning = false;
  let isOutdated = false;

  function show(next: Shown<Found>): void {
    if (!signal.aborted) onChange((shown = next));
  }
  /** A search that is under way or has failed adds to what is shown, and takes nothing away. */
  const joined = (found: Found[]): Found[] => [
    ...new Map([...shown.found, ...found].map((each) => [keyOf(store, each), each])).values(),
  ];
  function runAfter(delay: number): void {
    clearTimeout(timer);
    if (!signal.aborted) timer = setTimeout(() => (document.hidden ? runAfter(SETTLE_FOR * 3) : void run()), delay);
  }

  async function run(): Promise<void> {
    if (isRunning) return void (isOutdated = true);
    [isRunning, isOutdated] = [true, false];
    const budget = shown.status === "partial" ? KEEP_UP_BUDGET : undefined;
    const onProgress = (found: Found[]): void => {
      if (shown.status === "loading") show({ status: "loading", found: joined(found) });
    };
    try {
      const { found, complete, errors } = await search(store, collections, { account, signal, budget, onProgress });
      if (errors?.length) show({ status: "error", error: errors[0]!.error, found: afterErrors(found, errors) });
      else show({ status: complete ? "complete" : "partial", found });
    } catch (cause) {
      show({ status: "error", error: toRefundError(cause), found: shown.found });
    }
    isRunning = false;
    runAfter(isOutdated ? SETTLE_FOR : pollEvery);
  }

  /** A collection that can never be read hides nothing, so what has left the others can go. */
  function afterErrors(found: Found[], errors: NonNullable<RefundSearchResult["errors"]>): Found[] {
    return errors.some(({ error }) => error.code === "unreachable") ? joined(found) : found;
  }

  void run();
  const unsubscribe = store.subscribe(() => (isRunning ? (isOutdated = true) : runAfter(SETTLE_FOR)));
  return {
    findMore() {
      if (shown.status !== "complete") show({ status: "loading", found: shown.found });
      void run();
    },
    stop() {
      controller.abort();
      clearTimeout(timer);
      unsubscribe();
    },
  };
}
