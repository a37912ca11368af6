import { deriveRefundState } from "../state/derive.js";
import { promisesRefund } from "../state/from-facts.js";
import { isSame } from "../state/plain-data.js";
import type { RefundOutlook } from "../state/source.js";
import { outlookOf } from "../state/trials.js";
import type { RefundPlan } from "../state/types.js";
import type { ChainReader } from "./chain-reader.js";
import {
  type Answer,
  askTrials,
  hasButton,
  hasNewQuote,
  isHeld,
  isInView,
  isLacking,
  isOld,
  isOnResale,
  isOnShow,
  isRefused,
  mergeCheck,
  type Offer,
  reasonsOf,
  trialsOfPlan,
} from "./checks.js";
import { type Check, collectionOf, type Entry, haveSameGrounds } from "./entry.js";
import type { ReturnRecords } from "./returns/records.js";
import { isHidden, schedule } from "./scheduler.js";
import type { Session } from "./session.js";

const REQUESTS_AT_ONCE = 4;
const BULK_SIZE = 100;
const LOOK_AHEAD = 40;
// An escrow can empty with no change in the facts, so answers are renewed: a round a minute, more after a quiet spell.
const ROUNDS_PER_POLL = 0.25;
const MOST_ROUNDS_SAVED = 4;
// A checkout waits for the answer, and must not wait for ever.
const TIMEOUT = 15_000;

/** What dry runs need of the cache. */
interface DryRunHost {
  session: Session;
  records?: ReturnRecords;
  entries: Map<string, Entry>;
  chains: Map<number, ChainReader>;
  dryRuns?: DryRuns;
  lacksDryRuns: boolean;
  derive: typeof deriveRefundState;
  chain(chainId: number): ChainReader;
  changed(entry: Entry): void;
  reread(entry: Entry): Promise<void>;
}

/** Made on first need, so that a page of badges does not bundle them. */
export function dryRunsOf(host: DryRunHost): DryRuns {
  if (!host.dryRuns) {
    host.dryRuns = new DryRuns(host);
    host.derive = deriveRefundState;
    host.lacksDryRuns = false;
    if (host.entries.size) host.dryRuns.preload();
    for (const entry of host.entries.values()) if (entry.watchers.some(({ checks }) => checks)) host.changed(entry);
  }
  return host.dryRuns;
}

/** Finds out whether returns would work, for what is in view: all of a tick's in one request, where the source can. */
export class DryRuns {
  readonly #host: DryRunHost;
  /** Each with whether a quick dry run will do. */
  readonly #waiting = new Map<Entry, boolean>();
  readonly #running = new Set<Entry>();
  #isSendQueued = false;
  #requestsOut = 0;
  #hasSent = false;
  #hasPreloaded = false;
  #rounds = MOST_ROUNDS_SAVED;

  constructor(host: DryRunHost) {
    this.#host = host;
  }

  /** For an entry in view: starts the dry run that it lacks. */
  consider(entry: Entry): void {
    if (!entry.facts) this.preload();
    else if (isLacking(entry)) this.#enqueue(entry);
  }

  /** Has the source load its code while the first read is out, so that no button waits for both in turn. */
  preload(): void {
    const { source, account } = this.#host.session;
    // A failure shows when there is something to try.
    if (!account || this.#hasPreloaded) return;
    this.#hasPreloaded = true;
    source.dryRun?.([], { account }).catch(() => {});
  }

  /** Runs again while the old answer stands; with nothing on show to run for, forgets it. */
  renew(entry: Entry): void {
    if (entry.forVisitor) this.renew(entry.forVisitor);
    if (isOnShow(entry)) return this.#enqueue(entry);
    if (!entry.check) return;
    entry.check = undefined;
    this.#host.changed(entry);
  }

  /** After a poll: renews what a new block may have overturned, at the same cost however long the page is. */
  recheck(): void {
    const checked = [...this.#host.chains.values()]
      .flatMap(({ watched }) => [...watched].flatMap((entry) => (entry.forVisitor ? [entry, entry.forVisitor] : entry)))
      .filter((entry) => entry.check && !entry.check.passedOver && isOnShow(entry) && this.#isWorthRunning(entry))
      .sort((a, b) => a.check!.at - b.check!.at);
    const isBulk = !!this.#host.session.source.dryRun;
    const old = checked.filter(isOld);
    const refused = old.filter(isRefused);
    const passed = old.filter((entry) => !isRefused(entry));

    // A refusal is tried at every poll, but thoroughly only in its turn.
    for (const entry of refused.slice(0, isBulk ? BULK_SIZE : 1)) this.#enqueue(entry, true);
    for (const entry of checked) if (entry.check!.failed || (isBulk && hasNewQuote(entry))) this.#enqueue(entry);
    this.#rounds = Math.min(this.#rounds + ROUNDS_PER_POLL, MOST_ROUNDS_SAVED);
    if (this.#rounds < 1 || !old.length) return;
    this.#rounds--;
    const round = isBulk ? [...passed.slice(0, BULK_SIZE), ...refused.slice(0, 1)] : passed.slice(0, 1);
    for (const entry of round) this.#enqueue(entry);
  }

  /** Runs the holder's dry runs now, out of turn, for entries on one chain. Never rejects. */
  async run(entries: Entry[]): Promise<void> {
    const held = entries.filter((entry) => isHeld(entry) && this.#isOpen(entry));
    if (held.length) await this.#ask(held.map((entry) => ({ entry, asHolder: true })));
  }

  /** Keeps what a plan for all of one item says of it. */
  keepPlan(entry: Entry, plan: RefundPlan): void {
    const { check, facts, height } = entry;
    const forResale = !!check?.forResale;
    if (facts)
      this.#keep(entry, { trials: trialsOfPlan(plan, entry), forResale, facts, height, at: performance.now() }, true);
  }

  async inspect({ item }: Entry): Promise<RefundOutlook> {
    const { source, account } = this.#host.session;
    const { height } = this.#host.chain(item.chainId);
    const trials = await source.dryRun?.([{ item, sale: "resale" }], { account, height });
    return outlookOf(trials?.[0] ?? {});
  }

  /** With no window on the chain, the item's `terms` may show one. */
  #isOpen(entry: Entry): boolean {
    const { facts, account } = entry;
    if (!facts || facts.used || account !== this.#host.session.accountFor(entry)) return false;
    if (facts.window) return facts.window.status === "open";
    return isHeld(entry) || entry.viewers().some(({ terms }) => promisesRefund(terms));
  }

  #isWorthRunning(entry: Entry): boolean {
    const isReturning = !entry.parent && (entry.facts?.claim || this.#host.records?.isInFlight(entry.key));
    return this.#isOpen(entry) && entry.facts!.window?.opens === undefined && !isReturning;
  }

  #enqueue(entry: Entry, quick = false): void {
    if (this.#running.has(entry) || !this.#isWorthRunning(entry)) return;
    this.#waiting.set(entry, quick && this.#waiting.get(entry) !== false);
    this.#sendSoon();
  }

  #sendSoon(): void {
    if (this.#isSendQueued) return;
    this.#isSendQueued = true;
    queueMicrotask(() => {
      this.#isSendQueued = false;
      while (this.#waiting.size && this.#requestsOut < REQUESTS_AT_ONCE && this.#host.session.running && !isHidden()) {
        const offers = this.#takeOffers();
        if (offers.length) this.#send([...offers, ...this.#lookAhead(offers)]);
      }
    });
  }

  /** As many as one request can take: they share a chain and an account. */
  #takeOffers(): Offer[] {
    const offers: Offer[] = [];
    for (const [entry, quick] of this.#waiting) {
      const first = offers[0]?.entry ?? entry;
      if (first.item.chainId !== entry.item.chainId || first.account !== entry.account) continue;
      this.#waiting.delete(entry);
      if (!isOnShow(entry) || !this.#isWorthRunning(entry)) continue;
      const asHolder = isHeld(entry) && (!!entry.checkable || !!entry.check?.trials.holder || hasButton(entry));
      const isOnSale = entry.viewers().some(({ sale, checks }) => sale && checks);
      const sale = isOnResale(entry) || entry.check?.forResale ? "resale" : isOnSale ? "primary" : undefined;
      if (offers.push({ entry, quick, asHolder, sale }) === (this.#host.session.source.dryRun ? BULK_SIZE : 1)) break;
    }
    return offers;
  }

  /** Once a page has been scrolled, the cards that come next go with the same request, to be tried the quick way. */
  #lookAhead(offers: Offer[]): Offer[] {
    const { entry: last } = offers.at(-1)!;
    if (!this.#hasSent || last.check || !this.#host.session.source.dryRun) return [];
    const watched = [...this.#host.chain(last.item.chainId).watched];
    const place = watched.indexOf(last) + 1;
    return watched
      .slice(place, place && place + Math.min(LOOK_AHEAD, BULK_SIZE - offers.length))
      .filter(
        (entry) =>
          entry.checkable &&
          !entry.check &&
          !isInView(entry) &&
          !this.#running.has(entry) &&
          this.#isWorthRunning(entry),
      )
      .map((entry) => {
        const sale = entry.viewers().some((viewer) => viewer.sale === "resale") ? "resale" : undefined;
        return { entry, sale, quick: true, asHolder: false };
      });
  }

  #send(offers: Offer[]): void {
    this.#requestsOut++;
    this.#hasSent = true;
    for (const { entry } of offers) this.#running.add(entry);
    void this.#ask(offers).then(() => {
      this.#requestsOut--;
      for (const { entry } of offers) {
        this.#running.delete(entry);
        if (isInView(entry)) this.consider(entry);
      }
      this.#sendSoon();
    });
  }

  /** Resolves once each has an answer, or has been waited for long enough. A late answer still counts. */
  #ask(offers: Offer[]): Promise<void> {
    const { session } = this.#host;
    const { account, item } = offers[0]!.entry;
    const at = performance.now();
    const asked = offers.map((offer) => ({ ...offer, facts: offer.entry.facts!, height: offer.entry.height }));
    const settle = (answers: Answer[]): void =>
      asked.forEach(({ entry, sale, quick, facts, height }, index) => {
        const { check } = entry;
        const isCurrent = entry.account === account && this.#isOpen(entry) && haveSameGrounds(facts, entry.facts!);
        if (!isCurrent || (check && check.at > at)) return;
        const answer = answers[index] ?? { trials: {}, failed: true };
        const forResale = sale === "resale";
        const isWhole = !quick || (answer.trials.holder && (answer.trials.nextOwner || !forResale));
        // What a quick dry run leaves out keeps its place in the turn for a thorough one.
        if (isWhole) this.#keep(entry, { ...answer, forResale, facts, height, at });
        else if (check && !check.renewing) this.#keep(entry, { ...check, trials: answer.trials, height }, true);
      });
    const report = (cause: unknown): void => {
      if (offers.some(({ entry }) => !entry.check?.failed)) session.report(cause, item);
    };

    return new Promise((resolve) => {
      const cancel = schedule(TIMEOUT, () => resolve(settle([])));
      const context = { account, height: this.#host.chain(item.chainId).height };
      void askTrials(session.source, offers, context, report).then((answers) => {
        cancel();
        resolve(settle(answers));
      });
    });
  }

  #keep(entry: Entry, check: Check, partial?: boolean): void {
    const before = entry.check?.trials;
    const { trials } = (entry.check = mergeCheck(entry, check, partial));
    this.#host.changed(entry);
    if (isSame(reasonsOf(before), reasonsOf(trials))) return;

    if (trials.holder && "reason" in trials.holder) {
      if (isHeld(entry)) this.#host.session.emit({ type: "blocked", item: entry.item, ...trials.holder });
      // The facts said that it would work, so they may be out of date.
      if (isHeld(entry) || before) void this.#host.reread(entry);
    }
    // An escrow that has emptied or filled has done so for the whole collection.
    for (const other of before ? this.#host.chain(entry.item.chainId).watched : []) {
      const isAlike = other.check && isSame(reasonsOf(other.check.trials), reasonsOf(before));
      if (isAlike && collectionOf(other) === collectionOf(entry)) this.#enqueue(other);
    }
  }
}
