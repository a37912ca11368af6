import { RefundError, toRefundError } from "../state/error.js";
import { deriveFromFacts, mayRefundElsewhere, type RefundInputs } from "../state/from-facts.js";
import { isSame } from "../state/plain-data.js";
import type { RefundFacts } from "../state/source.js";
import type { RefundItem, RefundSale, RefundTermsOffer } from "../state/types.js";
import { isLastDay, nextTurn } from "../state/window.js";
import type { ChainReader } from "./chain-reader.js";
import type { Entry, EntryWatcher } from "./entry.js";
import { callHost, type Session } from "./session.js";
import type { RefundResult, RefundWatcher } from "./types.js";

/** An item's facts as a server read them. */
export interface Seed {
  facts: RefundFacts;
  account: string | null;
  height: number;
  now: number;
}

/** What a watcher needs of the cache. */
interface WatcherHost {
  seeds: Map<string, Seed>;
  lacksDryRuns: boolean;
  derive: typeof deriveFromFacts;
  retain(watcher: Watcher): void;
  release(entry: Entry): void;
  check(entry: Entry): void;
  visitorEntryOf(entry: Entry): Entry;
  inputsOf(entry: Entry, terms: RefundTermsOffer | undefined): RefundInputs;
}

const LOADING: RefundResult = { status: "loading" };
const NO_LISTENERS: (() => void)[] = [];

const errors: Partial<Record<"no-purchase" | "needs-setting", RefundError>> = {};

/** One item's result. It keeps its identity until it would read differently, so an unchanged poll renders nothing. */
export class Watcher implements RefundWatcher, EntryWatcher {
  entry: Entry;
  readonly terms: RefundTermsOffer | undefined;
  readonly sale: RefundSale | undefined;
  /** Chain time at which the result next changes by itself. */
  turnsAt = Infinity;
  isStale = true;
  checks = 0;
  buttons = 0;
  readonly #cache: WatcherHost;
  readonly #chain: ChainReader;
  #listeners = NO_LISTENERS;
  #result = LOADING;
  #told = LOADING;
  #serverResult?: RefundResult;
  #epoch = -1;

  constructor(cache: WatcherHost, chain: ChainReader, entry: Entry, terms?: RefundTermsOffer, sale?: RefundSale) {
    this.#cache = cache;
    this.#chain = chain;
    this.entry = entry;
    this.terms = terms;
    this.sale = sale;
  }

  get key(): string {
    return this.entry.key;
  }

  get isSubscribed(): boolean {
    return this.#listeners.length > 0;
  }

  /** An account's own window, quote and returns say nothing of the next lot, which is shown as a visitor sees it. */
  get shown(): Entry {
    const { entry } = this;
    const isNewLot = this.sale && entry.account && isAboutEarlierLot(entry, this.#cache.inputsOf(entry, this.terms));
    return isNewLot ? this.#cache.visitorEntryOf(entry) : entry;
  }

  subscribe = (listener: () => void): (() => void) => {
    // `concat` allocates exactly, where `push` would reserve room for sixteen more on every card.
    this.#listeners = this.#listeners.concat(listener);
    if (this.#listeners.length === 1) {
      this.#cache.retain(this);
      this.#tell();
    }
    return () => {
      this.#listeners = this.#listeners.filter((other) => other !== listener);
      if (!this.#listeners.length) this.#cache.release(this.entry);
    };
  };

  getSnapshot = (): RefundResult => {
    const { clock, epoch } = this.#chain;
    // While subscribed, the chain's timer tells of the turn; otherwise nobody has been keeping time.
    const hasTurned = !this.#listeners.length && this.turnsAt < Infinity && this.turnsAt <= clock.latest();
    if (this.isStale || hasTurned || epoch !== this.#epoch) this.#derive();
    return this.#result;
  };

  getServerSnapshot = (): RefundResult => {
    if (!this.#serverResult) {
      const seed = this.#cache.seeds.get(this.entry.key);
      this.#serverResult = seed
        ? toResult({ ...seed, connected: !!seed.account, terms: this.terms, sale: this.sale })
        : LOADING;
    }
    return this.#serverResult;
  };

  now(): number {
    return this.#chain.clock.latest();
  }

  check({ button = true, fresh = false } = {}): () => void {
    let isReleased = false;
    const count = (change: number): void => {
      this.checks += change;
      if (button) this.buttons += change;
      this.update();
    };
    const { shown } = this;
    if (fresh && shown.check) shown.check = { ...shown.check, renewing: true, at: performance.now() };
    count(1);
    this.#cache.check(shown);
    return () => {
      if (!isReleased) count(-1);
      isReleased = true;
    };
  }

  /** Something that the result depends on may have changed. */
  update(): void {
    this.isStale = true;
    if (this.#listeners.length) this.#tell();
  }

  #tell(): void {
    const result = this.getSnapshot();
    this.#chain.wakeBy(this.turnsAt);
    if (result === this.#told) return;
    this.#told = result;
    for (const listener of this.#listeners) callHost(listener, undefined);
  }

  #derive(): void {
    const { epoch } = this.#chain;
    const { shown, sale } = this;
    const { check } = shown;
    const inputs = this.#cache.inputsOf(shown, this.terms);
    inputs.sale = sale;
    // Not by this watcher alone: terms worked out from the time make a new one at each render, which must read the same.
    const askers = this.entry.watchers.filter((other) => other.checks && other.sale === sale);
    const isButtonWaiting = check?.passedOver && inputs.facts?.isHolder && askers.some(({ buttons }) => buttons);
    if (check && (check.forResale || sale !== "resale") && !isButtonWaiting) inputs.trials = check.trials;
    else if (askers.length) inputs.trials = this.#cache.lacksDryRuns ? {} : "checking";
    if (check?.renewing && askers.length) inputs.renewing = true;
    const result = toResult(inputs, shown.error, this.#cache.derive);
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

function isAboutEarlierLot({ item }: Entry, { facts, foreign, attempt }: RefundInputs): boolean {
  if (!facts || foreign) return false;
  if (facts.returnable) return true;
  // Fungible tokens may have been a gift, with nothing returnable.
  if (facts.isHolder) return item.tokenId === undefined;
  if (facts.absent) return false;
  if (facts.personal)
    return !!(attempt || facts.claim || facts.window?.deadline || (facts.window && facts.window.status !== "open"));
  return !!attempt && !!facts.window && !facts.used;
}

function toResult(inputs: RefundInputs, error?: RefundError, derive = deriveFromFacts): RefundResult {
  const state = derive(inputs);
  if (state === "loading") return LOADING;
  if (state === "unavailable") return { status: state, error: error ?? whyUnavailable(inputs) };
  const now = inputs.latest ?? inputs.now;
  return (error ? { status: state.status, state, error, now } : { status: state.status, state, now }) as RefundResult;
}

/** For an item that was read, and still has no state. */
function whyUnavailable(inputs: RefundInputs): RefundError {
  for (const trial of typeof inputs.trials === "object" ? Object.values(inputs.trials) : []) {
    if (trial?.reason === "unreadable") return toRefundError(trial.cause);
  }
  const code = mayRefundElsewhere(inputs) ? "needs-setting" : "no-purchase";
  return (errors[code] ??= new RefundError(
    code,
    code === "no-purchase"
      ? "The chain has no purchase and no sale-wide window to read for this item. Give the item its `terms`."
      : "The item's `terms` promise a refund, but its token shows none. If another contract pays it, set `refundContract`.",
  ));
}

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
