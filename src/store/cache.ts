import type { RefundInputs } from "../state/derive.js";
import { quoted, RefundError } from "../state/error.js";
import type { RefundItem, RefundTermsOffer } from "../state/types.js";
import { ChainReader, POLL_EVERY } from "./chain-reader.js";
import type { DryRuns } from "./dry-runs.js";
import { Entry } from "./entry.js";
import type { Seed } from "./hydration.js";
import { isSame } from "./plain-data.js";
import { isMilliseconds } from "./reading.js";
import type { ReturnRecords } from "./returns/records.js";
import { attemptOf } from "./returns/record.js";
import type { Session } from "./session.js";
import type { RefundData, RefundStore, RefundWatcher } from "./types.js";
import { failedWatcher, Watcher } from "./watcher.js";

// Enough for a long scroll back, and a ceiling on memory however far the list goes.
const KEPT_UNWATCHED = 5_000;
const SPARE_WATCHERS = 8;
const FRESH_FOR = 5 * POLL_EVERY;

/** The entries by key, who is watching them, and when they are forgotten. */
export class Cache {
  readonly session: Session;
  readonly entries = new Map<string, Entry>();
  readonly chains = new Map<number, ChainReader>();
  readonly records: ReturnRecords;
  seeds = new Map<string, Seed>();
  initialData?: RefundData;
  dryRuns?: DryRuns;
  /** A store that reads some of the same items as a visitor, while it runs. */
  twin?: RefundStore;
  /** Least recently used first. */
  readonly #unwatched = new Set<Entry>();
  readonly #failed = new Map<string, RefundWatcher>();
  #room = KEPT_UNWATCHED;
  #lastWatcher?: Watcher;

  constructor(session: Session, records: ReturnRecords) {
    this.session = session;
    this.records = records;
  }

  /** Throws for a bad item. */
  keyOf(item: RefundItem): string {
    if (item && typeof item === "object") return this.session.source.key(item);
    throw new RefundError("invalid-item", `${quoted(item)} is not an item. Pass { chainId, contract, tokenId }.`);
  }

  entryOf(item: RefundItem): Entry {
    const key = this.keyOf(item);
    let entry = this.entries.get(key);
    if (!entry) {
      entry = new Entry(key, item);
      this.entries.set(key, entry);
      this.#unwatched.add(entry);
      const seed = this.seeds.get(key);
      if (seed) entry.learn(seed.facts, seed.account, seed.height, -Infinity);
    }
    return entry;
  }

  /** Never throws: a bad item gets a watcher that holds its error. */
  watch(item: RefundItem): RefundWatcher {
    try {
      const entry = this.entryOf(item);
      const terms = checkedTerms(item.terms ?? undefined);
      let watcher = entry.watchers.find((other) => isSame(other.terms, terms));
      if (!watcher) {
        watcher = new Watcher(this, this.chain(item.chainId), entry, terms);
        // Terms worked out from the time are new on every render.
        if (entry.watchers.length > SPARE_WATCHERS) entry.watchers = entry.watchers.filter(isHeard);
        entry.watchers = entry.watchers.concat(watcher);
      }
      return watcher;
    } catch (cause) {
      return this.#watchFailed(item, cause);
    }
  }

  /** For a render: the read goes out before the paint, not after it, and the parts of one card look it up once. */
  foresee(item: RefundItem): RefundWatcher {
    const last = this.#lastWatcher;
    if (last && isSpeltAlike(item, last.entry.item) && isSame(item.terms, last.terms)) return last;
    const watcher = this.watch(item);
    if (!(watcher instanceof Watcher)) return watcher;
    this.#lastWatcher = watcher;
    if (!watcher.entry.askedIn) this.ensure(watcher.entry);
    return watcher;
  }

  chain(chainId: number): ChainReader {
    let chain = this.chains.get(chainId);
    if (!chain) this.chains.set(chainId, (chain = new ChainReader(chainId, this)));
    return chain;
  }

  retain(watcher: Watcher): void {
    // The entry may have been forgotten between a render and its effects.
    const entry = (watcher.entry = this.entries.get(watcher.entry.key) ?? watcher.entry);
    this.entries.set(entry.key, entry);
    if (!entry.watchers.includes(watcher)) {
      entry.watchers.push(watcher);
      watcher.isStale = true;
    }
    this.#unwatched.delete(entry);
    const chain = this.chain(entry.item.chainId);
    chain.watched.add(entry);
    this.ensure(entry);
    chain.keepPolling();
  }

  release(entry: Entry): void {
    if (entry.watchers.some(isHeard)) return;
    this.chain(entry.item.chainId).unwatch(entry);
    this.#unwatched.add(entry);
    this.#trim();
  }

  /** Reads the entry unless that is under way or was done lately. */
  ensure(entry: Entry): void {
    if (entry.askedIn > entry.answeredIn || !this.session.running) return;
    const isFresh = entry.account === this.session.account && performance.now() - entry.readAt < FRESH_FOR;
    if (!isFresh) this.chain(entry.item.chainId).readInTurn(entry);
  }

  reread(entry: Entry): Promise<void> {
    return this.chain(entry.item.chainId).read(entry);
  }

  /** Reads these for the present account, and keeps them at least until the next such load. */
  async load(entries: Entry[]): Promise<void> {
    this.#room = Math.max(this.#room, entries.length);
    for (const entry of entries) if (this.#unwatched.delete(entry)) this.#unwatched.add(entry);
    let account;
    do {
      account = this.session.account;
      await Promise.all(new Set(entries.map((entry) => this.reread(entry))));
    } while (account !== this.session.account);
    this.#trim();
  }

  changed(entry: Entry): void {
    for (const watcher of entry.watchers) watcher.update();
    this.dryRuns?.consider(entry);
  }

  accountChanged(): void {
    // Reaches the watchers of forgotten entries too.
    for (const chain of this.chains.values()) chain.epoch++;
    for (const entry of this.entries.values()) {
      entry.verdict = undefined;
      // A read under way was for the old account, and its answer will be dropped.
      entry.askedIn = 0;
      this.changed(entry);
    }
    if (this.session.running) for (const chain of this.chains.values()) chain.readWatched();
  }

  /** Takes up what was rendered or watched while the store was stopped. */
  resume(): void {
    for (const entry of this.#unwatched) if (!entry.askedIn) this.ensure(entry);
    for (const chain of this.chains.values()) {
      for (const entry of chain.watched) {
        this.ensure(entry);
        if (entry.facts) this.changed(entry);
      }
      chain.keepPolling();
    }
  }

  polled(): void {
    this.dryRuns?.recheck();
  }

  entriesOn(chainId: number): Entry[] {
    return [...this.entries.values()].filter((entry) => entry.item.chainId === chainId);
  }

  inputsOf(entry: Entry, terms: RefundTermsOffer | undefined): RefundInputs {
    const { clock } = this.chain(entry.item.chainId);
    const { account } = this.session;
    const record = this.records.latest(entry.key);
    return {
      now: clock.now(),
      latest: clock.latest(),
      facts: entry.facts,
      failed: !!entry.error,
      foreign: entry.account !== account,
      connected: !!account,
      terms,
      verdict: entry.verdict,
      attempt: record && attemptOf(record, entry.key, entry.height),
    };
  }

  #trim(): void {
    // In bulk, because taking from the front of a Set one at a time is quadratic.
    if (this.#unwatched.size < this.#room * 1.25) return;
    for (const entry of this.#unwatched) {
      if (this.#unwatched.size <= this.#room) break;
      this.#unwatched.delete(entry);
      this.entries.delete(entry.key);
    }
  }

  #watchFailed(item: RefundItem, cause: unknown): RefundWatcher {
    const error =
      cause instanceof RefundError ? cause : new RefundError("invalid-item", `Bad item: ${cause}`, { cause });
    let watcher = this.#failed.get(error.message);
    if (!watcher) {
      watcher = failedWatcher(error, () => this.session.report(error, item));
      this.#failed.set(error.message, watcher);
    }
    return watcher;
  }
}

function isHeard({ listeners }: Watcher): boolean {
  return listeners.length > 0;
}

function isSpeltAlike(item: RefundItem | undefined, { chainId, contract, tokenId }: RefundItem): boolean {
  return item?.contract === contract && item.tokenId === tokenId && item.chainId === chainId;
}

function checkedTerms(terms: RefundTermsOffer | undefined): RefundTermsOffer | undefined {
  if (terms === undefined || terms === "final-sale") return terms;
  const { until, days } = terms as { until?: unknown; days?: unknown };
  if (days === undefined && isMilliseconds(until)) return { until };
  if (until === undefined && typeof days === "number" && days > 0 && days < Infinity) return { days };
  throw new RefundError(
    "invalid-item",
    'An item\'s `terms` must be "final-sale", { days } above 0, or { until } in milliseconds since 1970.',
  );
}
