import { RefundError, toRefundError } from "../state/error.js";
import { isSame } from "../state/plain-data.js";
import { SeenBlocks } from "../state/seen-blocks.js";
import type { RefundFacts, RefundPace, RefundReading } from "../state/source.js";
import { ChainClock } from "./chain-clock.js";
import { checkedFacts, checkedReading, collectionOf, type Entry } from "./entry.js";
import { isHidden, schedule } from "./scheduler.js";
import type { Session } from "./session.js";

export const POLL_EVERY = 12_000;
// A poll costs the same on any page: a longer list takes turns, and what the account holds goes first.
const POLL_SIZE = 350;
const HOLDER_HEAD_START = 120_000;
const BATCHES_AT_ONCE = 2;
const SEED_LIFE = 600_000;

export interface ReaderHost {
  session: Session;
  entriesOn(chainId: number): Entry[];
  changed(entry: Entry): void;
  polled(): void;
}

/** Keeps one chain's entries current: reads a tick's worth in one batch, polls, and wakes them as windows turn. */
export class ChainReader {
  clock = new ChainClock();
  readonly watched = new Set<Entry>();
  /** Counts jumps of the clock and changes of account, after which every result is wrong. */
  epoch = 0;
  /** The newest block seen, if any. */
  height?: number;
  readonly #chainId: number;
  readonly #host: ReaderHost;
  #batch?: { entries: Set<Entry>; done: Promise<void> };
  readonly #waiting = new Set<Entry>();
  #batchesSent = 0;
  #batchesOut = 0;
  #failures = 0;
  #blocks = new SeenBlocks();
  #pace?: RefundPace;
  #wakesAt = Infinity;
  #cancelWake?: () => void;
  #cancelPoll?: () => void;

  constructor(chainId: number, host: ReaderHost) {
    this.#chainId = chainId;
    this.#host = host;
  }

  /** Never rejects: a failure is kept on the entry. */
  read(entry: Entry): Promise<void> {
    if (!this.#batch) {
      const entries = new Set<Entry>();
      this.#batch = { entries, done: Promise.resolve().then(() => this.#sendBatch([...entries])) };
    }
    entry.askedIn = this.#batchesSent + 1;
    this.#batch.entries.add(entry);
    if (entry.forVisitor?.viewers().some((watcher) => watcher.isSubscribed)) void this.read(entry.forVisitor);
    return this.#batch.done;
  }

  /** For a card that has just appeared. While the node is busy it waits, and is dropped if it scrolls away meanwhile. */
  readInTurn(entry: Entry): void {
    if (this.#batchesOut < BATCHES_AT_ONCE) void this.read(entry);
    else this.#waiting.add(entry);
  }

  unwatch(entry: Entry): void {
    this.watched.delete(entry);
    this.#waiting.delete(entry);
    if (!this.watched.size) this.rest();
  }

  readWatched(): void {
    for (const entry of this.watched) void this.read(entry);
  }

  /** After a pause of unknown length. */
  wake(): void {
    this.epoch++;
    this.#retime();
    this.#poll();
  }

  wakeBy(chainTime: number): void {
    if (chainTime >= this.#wakesAt || !this.#host.session.running) return;
    this.#cancelWake?.();
    this.#wakesAt = chainTime;
    this.#cancelWake = schedule(chainTime - this.clock.latest(), () => this.#turn());
  }

  keepPolling(): void {
    if (this.#cancelPoll || !this.watched.size || !this.#host.session.running) return;
    const delay = this.#failures ? Math.min(500 * 2 ** this.#failures, POLL_EVERY) : POLL_EVERY;
    this.#cancelPoll = schedule(delay, () => this.#poll());
  }

  rest(): void {
    this.#stopPolling();
    this.#stopWaking();
  }

  #stopWaking(): void {
    this.#cancelWake?.();
    this.#wakesAt = Infinity;
  }

  #stopPolling(): void {
    this.#cancelPoll?.();
    this.#cancelPoll = undefined;
  }

  #poll(): void {
    this.#stopPolling();
    if (isHidden()) return;
    const lateness = (entry: Entry): number => entry.readAt - (entry.facts?.isHolder ? HOLDER_HEAD_START : 0);
    const { account } = this.#host.session;
    const inTurn = [...this.watched].sort((a, b) => lateness(a) - lateness(b) || 0);
    inTurn.forEach((entry, place) => {
      const isUnknown = entry.error?.code === "unreachable" && (!entry.facts || entry.account !== account);
      if (place < POLL_SIZE || isUnknown) void this.read(entry);
    });
    void this.#batch?.done.then(() => this.#host.polled());
    // Not only once it is answered, for it may never be.
    this.keepPolling();
  }

  #turn(): void {
    this.#wakesAt = Infinity;
    const latest = this.clock.latest();
    for (const entry of this.watched) {
      const turnsAt = Math.min(...entry.watchers.map((watcher) => (watcher.isSubscribed ? watcher.turnsAt : Infinity)));
      if (turnsAt > latest) {
        this.wakeBy(turnsAt);
        continue;
      }
      this.#host.changed(entry);
      // Only the chain can settle an estimate, or say that returns have started.
      const window = entry.facts?.window;
      const passed = window?.opens ?? (window?.deadline?.estimated || entry.facts?.isHolder ? window?.deadline : null);
      if (passed && passed.at <= latest && !isHidden()) void this.read(entry);
    }
  }

  #retime(): void {
    this.#stopWaking();
    for (const entry of this.watched) this.#host.changed(entry);
  }

  async #sendBatch(entries: Entry[]): Promise<void> {
    const batch = ++this.#batchesSent;
    this.#batch = undefined;
    const groups = [entries.filter(({ parent }) => !parent), entries.filter(({ parent }) => parent)];
    await Promise.all(groups.map((group) => group.length && this.#send(group, batch)));
  }

  async #send(entries: Entry[], batch: number): Promise<void> {
    const { session } = this.#host;
    const account = session.accountFor(entries[0]!);
    this.#batchesOut++;

    let reading: RefundReading | undefined;
    let failure: RefundError | undefined;
    try {
      reading = checkedReading(
        await session.source.read(
          entries.map((entry) => entry.item),
          { account },
        ),
        entries.length,
      );
    } catch (cause) {
      failure = toRefundError(cause);
    }

    this.#batchesOut--;
    for (const entry of session.running ? this.#waiting : []) void this.read(entry);
    this.#waiting.clear();

    const height = Number(reading?.height);
    if (reading) this.#see(height, reading.minedAt, entries);
    const jumped = !!reading && this.clock.set(reading);
    if (jumped) this.epoch++;
    if (reading?.pace) this.#adopt(reading.pace);
    const reported = new Set<string>();
    const moved = new Set<string>();
    const readAt = performance.now();
    let isTroubled = false;

    entries.forEach((entry, index) => {
      if (batch < entry.answeredIn) return;
      entry.answeredIn = batch;
      if (account !== session.accountFor(entry)) return;
      const answer = failure ?? (height < entry.height ? staleNode() : checkedFacts(reading!.facts[index]));
      if (answer instanceof Error) {
        isTroubled ||= answer.code === "unreachable";
        if (answer.message !== entry.error?.message && !reported.has(answer.message)) {
          reported.add(answer.message);
          session.report(answer, entry.item);
        }
        // A server's facts may come from a page cached days ago, and now nothing else can tell.
        if (entry.readAt === -Infinity && Date.now() - this.clock.now() > SEED_LIFE) entry.facts = undefined;
        entry.fail(answer, readAt);
      } else {
        if (entry.facts && !answer.personal && isMoved(entry.facts, answer)) moved.add(collectionOf(entry));
        entry.learn(answer, account, height, readAt);
        entry.minedAt = reading!.minedAt;
        entry.checkable = reading!.checkable;
      }
      if (!jumped || !this.watched.has(entry)) this.#host.changed(entry);
    });

    if (jumped) this.#retime();
    // A seller who moves one deadline has usually moved the whole collection's.
    for (const entry of moved.size ? this.watched : []) {
      if (entry.askedIn < batch && moved.has(collectionOf(entry))) void this.read(entry);
    }
    this.#failures = isTroubled ? this.#failures + 1 : 0;
    if (isTroubled) this.#stopPolling();
    this.keepPolling();
  }

  #see(height: number, minedAt: number | undefined, fresh: Entry[]): void {
    if (minedAt && this.#blocks.isReset({ height, minedAt })) this.#forget(fresh);
    if (minedAt) this.#blocks.add({ height, minedAt });
    this.height = Math.max(height, this.height ?? 0);
  }

  /** Nothing that was learnt holds on a chain that has been reset. `fresh` are about to be told their new facts. */
  #forget(fresh: Entry[]): void {
    this.clock = new ChainClock();
    this.#blocks = new SeenBlocks();
    this.height = undefined;
    for (const entry of this.#host.entriesOn(this.#chainId)) entry.forget();
    const told = new Set(fresh);
    for (const entry of this.watched) if (!told.has(entry)) void this.read(entry);
  }

  /** Dates every estimate anew in one go, so that a sorted list keeps its order. */
  #adopt(pace: RefundPace): void {
    const old = this.#pace;
    this.#pace = pace;
    if (!old || isSame(old, pace)) return;
    for (const entry of this.#host.entriesOn(this.#chainId)) {
      entry.redate(old, pace);
      this.#host.changed(entry);
    }
  }
}

let staleNodeError: RefundError | undefined;

function staleNode(): RefundError {
  return (staleNodeError ??= new RefundError(
    "unreachable",
    "The node answered from an older block, which is ignored.",
  ));
}

function isMoved({ window: old }: RefundFacts, { window }: RefundFacts): boolean {
  return !!old?.deadline && window?.deadline?.estimated === false && window.deadline.at !== old.deadline.at;
}
