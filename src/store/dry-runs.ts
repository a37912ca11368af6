import type { RefundOutlook, RefundTrial, RefundTrials } from "../state/source.js";
import { outlookOf, reasonOf } from "../state/trials.js";
import type { RefundPlan } from "../state/types.js";
import type { ChainReader } from "./chain-reader.js";
import { type Check, collectionOf, type Entry, haveSameGrounds } from "./entry.js";
import { isHidden } from "./page.js";
import { isSame } from "./plain-data.js";
import { isInFlight } from "./returns/record.js";
import type { ReturnRecords } from "./returns/records.js";
import { schedule } from "./scheduler.js";
import type { Session } from "./session.js";
import { askTrials, type Offer, trialsOfPlan } from "./trials.js";

const REQUESTS_AT_ONCE = 4;
const BULK_SIZE = 100;
// An escrow can empty with no change in the facts, so answers are renewed: a round a minute, more after a quiet spell.
const ROUNDS_PER_POLL = 0.25;
const MOST_ROUNDS_SAVED = 4;
const OLD_AFTER = 120_000;
// A checkout waits for the answer, and must not wait for ever.
const PATIENCE = 15_000;

/** What dry runs need of the cache. */
interface DryRunHost {
  session: Session;
  records: ReturnRecords;
  entries: Map<string, Entry>;
  chains: Map<number, ChainReader>;
  dryRuns?: DryRuns;
  lacksDryRuns: boolean;
  chain(chainId: number): ChainReader;
  changed(entry: Entry): void;
  reread(entry: Entry): Promise<void>;
  load(entries: Entry[]): Promise<void>;
}

/** Made on first need, so that a page of badges does not bundle them. */
export function dryRunsOf(host: DryRunHost): DryRuns {
  if (!host.dryRuns) {
    host.dryRuns = new DryRuns(host);
    host.lacksDryRuns = false;
    for (const entry of host.entries.values()) host.changed(entry);
  }
  return host.dryRuns;
}

/** Finds out whether returns would work, for what is in view: all of a tick's in one request, where the source can. */
export class DryRuns {
  readonly #host: DryRunHost;
  /** Each with whether a quick dry run will do. */
  readonly #waiting = new Map<Entry, boolean>();
  readonly #running = new Set<Entry>();
  #requestsOut = 0;
  #rounds = MOST_ROUNDS_SAVED;

  constructor(host: DryRunHost) {
    this.#host = host;
  }

  /** Starts a dry run if the entry lacks the one that is wanted, or has come back into view with an old one. */
  consider(entry: Entry): void {
    const { check } = entry;
    const isLacking = !check || (!check.forResale && isOnResale(entry));
    // A button is not held back by a check that was passed over for a badge.
    const isPassedOver = check?.passedOver && this.#isButton(entry);
    if (isLacking || isPassedOver) this.#enqueue(entry);
  }

  /** Runs again while the old answer stands; with nothing in view to run for, forgets it. */
  renew(entry: Entry): void {
    if (entry.forVisitor) this.renew(entry.forVisitor);
    if (isInView(entry)) return this.#enqueue(entry);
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

    // A refusal is tried at every poll, but the dear way only in its turn.
    for (const entry of refused.slice(0, isBulk ? BULK_SIZE : 1)) this.#enqueue(entry, true);
    for (const entry of checked) if (entry.check!.failed || (isBulk && hasNewQuote(entry))) this.#enqueue(entry);
    this.#rounds = Math.min(this.#rounds + ROUNDS_PER_POLL, MOST_ROUNDS_SAVED);
    if (this.#rounds < 1 || !old.length) return;
    this.#rounds--;
    const round = isBulk ? [...passed.slice(0, BULK_SIZE), ...refused.slice(0, 1)] : passed.slice(0, 1);
    for (const entry of round) this.#enqueue(entry);
  }

  /** Runs the holder's dry runs now, out of turn, for entries on one chain. Never rejects. */
  async run(entries: Entry[] | Entry): Promise<void> {
    const held = [entries].flat().filter((entry) => isHeld(entry) && this.#isOpen(entry));
    if (held.length) await this.#ask(held.map((entry) => ({ entry, asHolder: true })));
  }

  /** Keeps what a plan for all of one item says of it. */
  judge(entry: Entry, plan: RefundPlan): void {
    const { check, facts, height } = entry;
    const trials = { ...check?.trials, ...trialsOfPlan(plan) };
    if (facts) this.#keep(entry, { trials, forResale: !!check?.forResale, facts, height, at: performance.now() });
  }

  async inspect(entry: Entry): Promise<RefundOutlook> {
    const { source, account } = this.#host.session;
    const { height } = this.#host.chain(entry.item.chainId);
    const [trials] = (await source.dryRun?.([{ item: entry.item, sale: "resale" }], { account, height })) ?? [];
    return outlookOf(trials ?? {});
  }

  /** With no window on the chain, the item's `terms` may show one. */
  #isOpen(entry: Entry): boolean {
    const { facts, account } = entry;
    if (!facts || facts.used || account !== this.#host.session.accountFor(entry)) return false;
    return facts.window ? facts.window.status === "open" : isHeld(entry) || entry.viewers().some(promisesRefund);
  }

  #isWorthRunning(entry: Entry): boolean {
    const isReturning = !entry.parent && isInFlight(this.#host.records.latest(entry.key));
    return this.#isOpen(entry) && entry.facts!.window?.opens === undefined && !isReturning;
  }

  #isButton(entry: Entry): boolean {
    return isHeld(entry) && entry.viewers().some(({ buttons }) => buttons);
  }

  #enqueue(entry: Entry, quick = false): void {
    if (this.#running.has(entry) || !this.#isWorthRunning(entry)) return;
    this.#waiting.set(entry, quick && this.#waiting.get(entry) !== false);
    this.#sendSoon();
  }

  #isSendQueued = false;

  #sendSoon(): void {
    if (this.#isSendQueued) return;
    this.#isSendQueued = true;
    queueMicrotask(() => {
      this.#isSendQueued = false;
      while (this.#waiting.size && this.#requestsOut < REQUESTS_AT_ONCE && this.#host.session.running && !isHidden()) {
        this.#send(this.#takeOffers());
      }
    });
  }

  /** As many as one request can take: they share a chain and an account. */
  #takeOffers(): Offer[] {
    const { source } = this.#host.session;
    const offers: Offer[] = [];
    for (const [entry, quick] of this.#waiting) {
      const first = offers[0]?.entry ?? entry;
      if (first.item.chainId !== entry.item.chainId || first.account !== entry.account) continue;
      this.#waiting.delete(entry);
      if (!isOnShow(entry) || !this.#isWorthRunning(entry)) continue;
      const asHolder = isHeld(entry) && (!!entry.checkable || !!entry.check?.trials.holder || this.#isButton(entry));
      const forSale = entry.viewers().some(({ sale, checks }) => sale && checks);
      const isResale = isOnResale(entry) || !!entry.check?.forResale;
      offers.push({ entry, quick, asHolder, sale: isResale ? "resale" : forSale ? "primary" : undefined });
      if (offers.length === (source.dryRun ? BULK_SIZE : 1)) break;
    }
    return offers;
  }

  #send(offers: Offer[]): void {
    if (!offers.length) return;
    this.#requestsOut++;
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
    const settle = (answers: Awaited<ReturnType<typeof askTrials>>): void =>
      asked.forEach(({ entry, sale, facts, height }, index) => {
        const isCurrent = entry.account === account && this.#isOpen(entry) && haveSameGrounds(facts, entry.facts!);
        if (!isCurrent || (entry.check?.at ?? 0) > at) return;
        this.#keep(entry, {
          failed: !answers[index],
          trials: {},
          ...answers[index],
          forResale: sale === "resale",
          facts,
          height,
          at,
        });
      });

    return new Promise((resolve) => {
      const cancel = schedule(PATIENCE, () => resolve(settle([])));
      const report = (cause: unknown): void => {
        if (offers.some(({ entry }) => !entry.check?.failed)) session.report(cause, item);
      };
      void askTrials(session.source, offers, { account, height: this.#host.chain(item.chainId).height }, report).then(
        (answers) => {
          cancel();
          resolve(settle(answers));
        },
      );
    });
  }

  #keep(entry: Entry, check: Check): void {
    const old = entry.check;
    // A dry run that tells nothing takes a button away, and changes nothing else.
    const stands = (trial: RefundTrial | undefined): RefundTrial | undefined =>
      reasonOf(trial) || (check.failed && !isHeld(entry)) ? trial : undefined;
    const holder = check.trials.holder ?? stands(old?.trials.holder);
    const isNextOwnerAsked = check.forResale || !!reasonOf(holder);
    const nextOwner = check.trials.nextOwner ?? (isNextOwnerAsked ? stands(old?.trials.nextOwner) : undefined);
    entry.check = { ...check, trials: { holder, nextOwner } };
    this.#host.changed(entry);

    if (isSame(reasonsOf(old?.trials), reasonsOf(entry.check.trials))) return;
    if (holder && "reason" in holder) {
      if (isHeld(entry)) this.#host.session.emit({ type: "blocked", item: entry.item, ...holder });
      // The facts said that it would work, so they may be out of date.
      if (isHeld(entry) || old) void this.#host.reread(entry);
    }
    if (old) this.#renewCollection(entry, old);
  }

  /** An escrow that has emptied or filled has done so for the whole collection. */
  #renewCollection(changed: Entry, old: Check): void {
    for (const entry of this.#host.chain(changed.item.chainId).watched) {
      const isAlike = entry.check && isSame(reasonsOf(entry.check.trials), reasonsOf(old.trials));
      if (isAlike && collectionOf(entry) === collectionOf(changed)) this.#enqueue(entry);
    }
  }
}

function reasonsOf(trials: RefundTrials | undefined): unknown {
  return [reasonOf(trials?.holder), reasonOf(trials?.nextOwner)];
}

function promisesRefund({ terms }: { terms?: unknown }): boolean {
  return !!terms && terms !== "final-sale";
}

function isHeld({ account, facts }: Entry): boolean {
  return !!account && !!facts?.isHolder;
}

function isInView(entry: Entry): boolean {
  return entry.viewers().some(({ checks }) => checks);
}

function isOnResale(entry: Entry): boolean {
  return entry.viewers().some(({ sale, checks }) => checks && sale === "resale");
}

function isRefused({ check }: Entry): boolean {
  return !!(reasonOf(check?.trials.holder) ?? reasonOf(check?.trials.nextOwner));
}

/** A refusal shows in lists too, and may be why a card is out of view. */
function isOnShow(entry: Entry): boolean {
  return isInView(entry) || isRefused(entry);
}

function isOld({ check, height }: Entry): boolean {
  return height > check!.height || performance.now() - check!.at > OLD_AFTER;
}

function hasNewQuote({ check, facts }: Entry): boolean {
  return (
    facts?.quote?.value !== check!.facts.quote?.value || facts?.returnable?.value !== check!.facts.returnable?.value
  );
}
