import { deriveRefundState, type RefundInputs } from "../state/derive.js";
import { RefundError } from "../state/error.js";
import type { RefundTermsOffer } from "../state/types.js";
import { isLastDay, nextTurn } from "../state/window.js";
import type { Cache } from "./cache.js";
import type { ChainReader } from "./chain-reader.js";
import type { Entry } from "./entry.js";
import { isSame } from "./plain-data.js";
import type { RefundResult, RefundWatcher } from "./types.js";

const LOADING: RefundResult = { status: "loading" };

/** One item's result. It keeps its identity until it would read differently, so an unchanged poll renders nothing. */
export class Watcher implements RefundWatcher {
  entry: Entry;
  readonly terms: RefundTermsOffer | undefined;
  /** Chain time at which the result next changes by itself. */
  turnsAt = Infinity;
  listeners: (() => void)[] = [];
  isStale = true;
  readonly cache: Cache;
  readonly #chain: ChainReader;
  #result = LOADING;
  #told = LOADING;
  #serverResult?: RefundResult;
  #epoch = -1;

  constructor(cache: Cache, chain: ChainReader, entry: Entry, terms: RefundTermsOffer | undefined) {
    this.cache = cache;
    this.#chain = chain;
    this.entry = entry;
    this.terms = terms;
  }

  subscribe = (listener: () => void): (() => void) => {
    // `concat` allocates exactly, where `push` would reserve room for sixteen more on every card.
    this.listeners = this.listeners.concat(listener);
    if (this.listeners.length === 1) {
      this.cache.retain(this);
      this.#tell();
    }
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
      if (!this.listeners.length) this.cache.release(this.entry);
    };
  };

  getSnapshot = (): RefundResult => {
    const { clock, epoch } = this.#chain;
    // While subscribed, the chain's alarm tells of the turn; otherwise nobody has been keeping time.
    const hasTurned = !this.listeners.length && this.turnsAt < Infinity && this.turnsAt <= clock.latest();
    if (this.isStale || hasTurned || epoch !== this.#epoch) this.#derive();
    return this.#result;
  };

  getServerSnapshot = (): RefundResult => {
    if (!this.#serverResult) {
      const seed = this.cache.seeds.get(this.entry.key);
      this.#serverResult = seed ? toResult({ ...seed, connected: !!seed.account, terms: this.terms }) : LOADING;
    }
    return this.#serverResult;
  };

  now(): number {
    return this.#chain.clock.latest();
  }

  check(): () => void {
    const { entry } = this;
    entry.checkers++;
    this.cache.dryRuns?.want(entry);
    return () => void entry.checkers--;
  }

  /** Something that the result depends on may have changed. */
  update(): void {
    this.isStale = true;
    if (this.listeners.length) this.#tell();
  }

  #tell(): void {
    const result = this.getSnapshot();
    this.#chain.wakeBy(this.turnsAt);
    if (result === this.#told) return;
    this.#told = result;
    for (const listener of this.listeners) listener();
  }

  #derive(): void {
    const { epoch } = this.#chain;
    const inputs = this.cache.inputsOf(this.entry, this.terms);
    const result = toResult(inputs, this.entry.error);
    const latest = result.now ?? 0;
    const window = result.state?.window;
    // Where only the estimate has passed the deadline, the certain clock has yet to.
    this.turnsAt = window
      ? Math.min(nextTurn(window, latest), nextTurn(window, inputs.now) + latest - inputs.now)
      : Infinity;

    const old = this.#result;
    const readsTheSame =
      old.status === result.status &&
      old.error?.message === result.error?.message &&
      isSame(old.state, result.state) &&
      (window?.status !== "open" ||
        (epoch === this.#epoch && isLastDay(window, old.now ?? 0) === isLastDay(window, latest)));
    if (!readsTheSame) this.#result = result;
    this.#epoch = epoch;
    this.isStale = false;
  }
}

export function toResult(inputs: RefundInputs, error?: RefundError): RefundResult {
  const state = deriveRefundState(inputs);
  if (state === "loading") return LOADING;
  if (state === "unavailable") return { status: state, error: error ?? noPurchase() };
  const now = inputs.latest ?? inputs.now;
  return error ? { status: state.status, state, error, now } : { status: state.status, state, now };
}

/** Stands in for an item that cannot even be named, so that it fails alone. */
export function failedWatcher(error: RefundError, report: () => void): RefundWatcher {
  const result: RefundResult = { status: "unavailable", error };
  const release = (): void => {};
  let isReported = false;
  return {
    subscribe() {
      if (!isReported) report();
      isReported = true;
      return release;
    },
    getSnapshot: () => result,
    getServerSnapshot: () => result,
    now: Date.now,
    check: () => release,
  };
}

let noPurchaseError: RefundError | undefined;

function noPurchase(): RefundError {
  return (noPurchaseError ??= new RefundError(
    "no-purchase",
    "The chain has no purchase and no sale-wide window to read for this item. Give the item its `terms`.",
  ));
}
