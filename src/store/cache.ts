import { quoted, RefundError } from "../state/error.js";
import { deriveFromFacts, type RefundInputs } from "../state/from-facts.js";
import { isSame } from "../state/plain-data.js";
import type { RefundItem, RefundSale, RefundTermsOffer } from "../state/types.js";
import { ChainReader, POLL_EVERY } from "./chain-reader.js";
import type { DryRuns } from "./dry-runs.js";
import { checkedTerms, Entry, type EntryWatcher } from "./entry.js";
import type { ReturnRecords } from "./returns/records.js";
import type { Session } from "./session.js";
import type { RefundWatcher } from "./types.js";
import { failedWatchers, type Seed, Watcher } from "./watcher.js";

// Enough for a long scroll back, and a ceiling on memory however far the list goes.
const KEPT_UNWATCHED = 5_000;
const SPARE_WATCHERS = 8;
const FRESH_FOR = 5 * POLL_EVERY;

/** The entries by key, who is watching them, and when they are forgotten. */
export class Cache {
  readonly session: Session;
  readonly entries = new Map<string, Entry>();
  readonly chains = new Map<number, ChainReader>();
  /** Set by the return service, whose code a visitor never loads. */
  records?: ReturnRecords;
  /** All that reads alone need. The code for dry runs and for returns puts `deriveRefundState` here as it loads. */
  derive = deriveFromFacts;
  seeds = new Map<string, Seed>();
  /** Imported on first need, so that no badge waits for its code. */
  dryRuns?: DryRuns;
  /** That import failed, and is tried again at each poll. */
  lacksDryRuns = false;
  /** Least recently used first. */
  readonly #unwatched = new Set<Entry>();
  readonly #watchFailed: ReturnType<typeof failedWatchers>;
  #room = KEPT_UNWATCHED;
  #isImporting = false;

  constructor(session: Session) {
    this.session = session;
    this.#watchFailed = failedWatchers(session);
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
      this.#seed(entry);
    }
    return entry;
  }

  visitorEntryOf(entry: Entry): Entry {
    if (!entry.forVisitor) {
      entry.forVisitor = Object.assign(new Entry(entry.key, entry.item), { parent: entry });
      this.#seed(entry.forVisitor);
      this.ensure(entry.forVisitor);
    }
    return entry.forVisitor;
  }

  /** Never throws: a bad item gets a watcher that holds its error. */
  watch(item: RefundItem, sale?: RefundSale): RefundWatcher {
    try {
      const entry = this.entryOf(item);
      const terms = checkedTerms(item.terms ?? undefined);
      let watcher = entry.watchers.find((other): other is Watcher => other.sale === sale && isSame(other.terms, terms));
      if (!watcher) {
        watcher = new Watcher(this, this.chain(item.chainId), entry, terms, sale);
        // Terms worked out from the time are new on every render.
        if (entry.watchers.length > SPARE_WATCHERS) {
          entry.watchers = entry.watchers.filter((other) => other.isSubscribed || other.checks);
        }
        entry.watchers = entry.watchers.concat(watcher);
      }
      return watcher;
    } catch (cause) {
      return this.#watchFailed(item, cause);
    }
  }

  /** For a render: the read goes out before the paint, not after it. */
  watchAndRead(item: RefundItem, sale?: RefundSale): RefundWatcher {
    const watcher = this.watch(item, sale);
    if (watcher instanceof Watcher && !watcher.entry.askedIn) this.ensure(watcher.entry);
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
    if (watcher.sale && entry.forVisitor) this.ensure(entry.forVisitor);
    chain.keepPolling();
  }

  release(entry: Entry): void {
    if (entry.watchers.some(isSubscribed)) return;
    this.chain(entry.item.chainId).unwatch(entry);
    this.#unwatched.add(entry);
    this.#trim();
  }

  /** Reads the entry unless that is under way or was done lately. */
  ensure(entry: Entry): void {
    if (entry.askedIn > entry.answeredIn || !this.session.running) return;
    const isFresh = entry.account === this.session.accountFor(entry) && performance.now() - entry.readAt < FRESH_FOR;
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

  /** After a return has ended: reads the entries again and forgets their dry runs, or with `dryRun`, makes them anew. */
  async recheck(entries: Entry[], dryRun: boolean): Promise<void> {
    await this.load(entries);
    for (const entry of entries) entry.check = undefined;
    if (dryRun) await this.dryRuns?.run(entries);
  }

  /** A block has been replaced, so the chain may now be lower than any answer so far. */
  forgetHeight(entries: Entry[]): void {
    for (const entry of entries) {
      entry.height = -1;
      this.chain(entry.item.chainId).height = undefined;
    }
  }

  changed(entry: Entry): void {
    for (const watcher of (entry.parent ?? entry).watchers) {
      watcher.update();
      if (watcher.checks) this.check(watcher.shown);
    }
  }

  /** Starts the dry run that something in view wants, unless the entry has it. */
  check(entry: Entry): void {
    if (this.dryRuns) this.dryRuns.consider(entry);
    else if (entry.facts && entry.facts.window?.status !== "none" && !this.lacksDryRuns) this.#importDryRuns();
  }

  accountChanged(): void {
    // Reaches the watchers of forgotten entries too.
    for (const chain of this.chains.values()) chain.epoch++;
    for (const entry of this.entries.values()) {
      if (entry.check) entry.check = undefined;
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
    if (this.dryRuns) this.dryRuns.recheck();
    else if (this.lacksDryRuns) this.#importDryRuns();
  }

  entriesOn(chainId: number): Entry[] {
    return [...this.entries.values()].filter((entry) => entry.item.chainId === chainId);
  }

  inputsOf(entry: Entry, terms: RefundTermsOffer | undefined): RefundInputs {
    const { clock } = this.chain(entry.item.chainId);
    const { account } = this.session;
    return {
      now: clock.now(),
      latest: clock.latest(),
      facts: entry.facts,
      failed: !!entry.error,
      unreadable: entry.error && entry.error.code !== "unreachable",
      foreign: entry.account !== this.session.accountFor(entry),
      connected: !!account,
      terms,
      attempt: entry.parent ? undefined : this.records?.attemptOf(entry),
    };
  }

  #seed(entry: Entry): void {
    const seed = this.seeds.get(entry.key);
    if (seed && !(entry.parent && seed.account)) entry.learn(seed.facts, seed.account, seed.height, -Infinity);
  }

  #importDryRuns(): void {
    if (this.#isImporting) return;
    this.#isImporting = true;
    void import("./dry-runs.js")
      .then(({ dryRunsOf }) => void dryRunsOf(this))
      .catch((cause: unknown) => {
        if (!this.lacksDryRuns) this.session.report(cause);
        this.lacksDryRuns = true;
        for (const entry of this.entries.values()) this.changed(entry);
      })
      .finally(() => (this.#isImporting = false));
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
}

function isSubscribed(watcher: EntryWatcher): boolean {
  return watcher.isSubscribed;
}
