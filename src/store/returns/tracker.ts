import {
  hasSettled,
  isInFlight,
  isSameReturn,
  isStopped,
  isUnannounced,
  isUnderWay,
  type ReturnRecord,
} from "../../state/return-record.js";
import type { RefundProgress } from "../../state/source.js";
import { isHidden, schedule } from "../scheduler.js";
import { callHost, type Session } from "../session.js";
import { toReturn } from "./details.js";
import { entriesOf, readAgain, type ReturnCache, reviewStopped } from "./preview.js";
import type { ReturnRecords } from "./records.js";
import { exclusively } from "./storage.js";

const MINUTE = 60_000;
// A Safe's co-signers can take weeks.
const WATCH_ABANDONED_FOR = 30 * 24 * 60 * MINUTE;

/** Keeps asking the source about each return until it has ended for good, and hands its answers to the reducer. */
export class Tracker {
  readonly #session: Session;
  readonly #cache: ReturnCache;
  readonly #records: ReturnRecords;
  /** By id: how to cancel the next check, or nothing while one is under way. */
  readonly #following = new Map<string, (() => void) | undefined>();
  /** By id: the count of prompts at which a return was found with no page waiting on it. */
  readonly #orphans = new Map<string, number>();
  /** By id: how many checks in a row have failed. */
  readonly #failures = new Map<string, number>();

  constructor(cache: ReturnCache) {
    this.#session = cache.session;
    this.#cache = cache;
    this.#records = cache.records;
    cache.records.onEffect = (effect, record) => {
      if (effect === "announce") return void this.#announce(record.id);
      cache.forgetHeight(entriesOf(cache, record));
      void readAgain(cache, record, false);
    };
  }

  /** Checks now on all that the present account has unsettled. */
  resume(): void {
    for (const { id, account, step, ticket, prompts } of this.#records.all()) {
      if (account !== this.#session.account || ticket === undefined) continue;
      if ((step === "signing" || step === "paused") && !this.#following.has(id)) this.#orphans.set(id, prompts ?? 0);
      this.follow(id, 0);
    }
  }

  follow(id: string, delay?: number): void {
    const record = this.#records.get(id);
    const isBeingChecked = this.#following.has(id) && !this.#following.get(id);
    if (isBeingChecked) return;
    this.#following.get(id)?.();
    this.#following.delete(id);
    if (!record || !this.#session.running || !isWorthFollowing(record)) {
      this.#orphans.delete(id);
      this.#failures.delete(id);
      return;
    }
    const cancel = schedule(delay ?? delayOf(record, this.#failures.get(id) ?? 0), () => void this.#visit(id));
    this.#following.set(id, cancel);
  }

  stop(): void {
    for (const [id, cancel] of this.#following) {
      cancel?.();
      if (cancel) this.#following.delete(id);
    }
  }

  /** Hands the reducer what the wallet or the source has said. */
  report(id: string, progress: RefundProgress): void {
    const records = this.#records;
    const record = records.get(id);
    const hasRival = record && records.siblingsOf(record).some(isInFlight);
    const cause = "cause" in progress ? progress.cause : undefined;
    records.dispatch(id, { type: "progress", progress, hasRival, isDriven: records.driven.has(id) }, cause);
  }

  async #visit(id: string): Promise<void> {
    const records = this.#records;
    this.#following.set(id, undefined);
    try {
      const record = records.sync(id);
      if (!record || (isHidden() && !isUnderWay(record))) return;
      if (isWorthChecking(record)) await this.#check(record);
      if (!this.#session.running) return;
      this.#noteDelay(id);
      await reviewStopped(this.#cache, id);
      await this.#announce(id);
    } finally {
      this.#following.delete(id);
      this.follow(id);
    }
  }

  async #check(record: ReturnRecord): Promise<void> {
    const { id } = record;
    const progress = await this.#ask(record);
    // The wallet or another tab may have said more while the source was being asked.
    const current = this.#records.sync(id);
    if (!this.#session.running || !current || current.ticket !== record.ticket || current.step !== record.step) return;

    if (progress && !this.#isAnothers(current, progress)) {
      if ("height" in progress) await this.#settle(current, progress);
      else this.report(id, progress);
    }
  }

  /** A return that takes too long, or whose page has gone, is handed back to the buyer. */
  #noteDelay(id: string): void {
    const records = this.#records;
    const record = records.get(id);
    if (!record || !isUnderWay(record)) return;
    const isDriven = records.driven.has(id);
    const isOrphan = !isDriven && this.#orphans.get(id) === (record.prompts ?? 0) && record.step !== "submitted";
    if (!isOrphan && !isOverdue(record)) return;
    if (record.step !== "paused") records.dispatch(id, { type: "overdue" });
    else if (!isDriven) records.dispatch(id, { type: "stopped" });
  }

  /** A transaction is mined or has failed. The items are read again before that shows, so that both agree. */
  async #settle(record: ReturnRecord, progress: Extract<RefundProgress, { height: unknown }>): Promise<void> {
    const { id } = record;
    const { step, ticket, transaction, explorerUrl } = progress;
    if (this.#yieldsToTwin(record, transaction)) return;
    if (record.step === step) return this.report(id, progress);

    if (step !== "rejected" && !hasSettled(record)) {
      if (record.step === "signing") this.report(id, { ticket, transaction, explorerUrl, step: "submitted" });
      this.report(id, { ticket, transaction, explorerUrl, step: "confirmed" });
    }
    await readAgain(this.#cache, record, step === "rejected");
    const current = this.#records.sync(id);
    const isOvertaken = !current || current.step === step || ![record.ticket, ticket].includes(current.ticket);
    if (!this.#session.running || isOvertaken || this.#yieldsToTwin(current, transaction)) return;
    this.report(id, progress);

    // The first try has landed after all, so the second need no longer be approved or claimed.
    const hasLanded = step === "completed" || (step === "paused" && progress.done.includes("return"));
    for (const other of hasLanded && record.abandoned ? this.#records.siblingsOf(record) : []) {
      const isMoot = other.step === "signing" || (isStopped(other) && isSameReturn(other, record));
      if (isMoot) this.#records.dispatch(other.id, { type: "superseded" });
    }
  }

  /** Calls `onReturned` if no tab has yet. */
  async #announce(id: string): Promise<void> {
    const records = this.#records;
    const isDue = (record?: ReturnRecord): boolean => !!record && isUnannounced(record);
    if (!isDue(records.get(id))) return;
    await exclusively("returns", () => {
      if (!this.#session.running || !isDue(records.sync(id))) return;
      const returned = toReturn(records.get(id)!);
      records.dispatch(id, { type: "announced" });
      callHost(this.#session.handlers.onReturned, returned);
    });
  }

  /** A second try can be the very transaction that the first was waiting for. It is one return, and the later keeps it. */
  #yieldsToTwin(record: ReturnRecord, transaction: string | undefined): boolean {
    const twin = transaction && this.#records.siblingsOf(record).find((other) => other.transaction === transaction);
    if (!twin) return false;
    const [earlier, later] = twin.startedAt < record.startedAt ? [twin, record] : [record, twin];
    if (earlier === twin && !twin.abandoned && !record.abandoned) return false;
    if (earlier.announced) this.#records.dispatch(later.id, { type: "announced" });
    this.#records.remove(earlier.id);
    return earlier === record;
  }

  /** With no word from the wallet, what the source found is only a like call, and may be another try's. */
  #isAnothers(record: ReturnRecord, { step }: RefundProgress): boolean {
    if (record.step !== "signing" || step === "signing") return false;
    // The prompt that is open here can still be approved.
    if (step === "rejected" && this.#records.prompting.has(record.id)) return true;
    if (!record.abandoned) return false;
    this.#records.syncAll();
    return this.#records.siblingsOf(record).some((other) => isInFlight(other) && isSameReturn(other, record));
  }

  /** The transactions of the account's other returns of the same items. */
  #takenFrom(record: ReturnRecord): string[] {
    const others = this.#records.siblingsOf(record).flatMap((other) => [other, ...(other.pauses ?? [])]);
    return others.flatMap(({ transaction }) => transaction ?? []);
  }

  async #ask(record: ReturnRecord): Promise<RefundProgress | undefined> {
    const session = this.#session;
    const { id } = record;
    const wallet = record.account === session.account ? session.wallet : undefined;
    const taken = this.#takenFrom(record);
    try {
      const progress = await session.source.check(record.ticket!, { wallet, taken });
      this.#failures.delete(id);
      // Another try went out meanwhile, so the search did not know to pass over it.
      const isStale = this.#takenFrom(record).some((each) => each === progress.transaction && !taken.includes(each));
      return isStale ? undefined : progress;
    } catch (cause) {
      const failures = this.#failures.get(id) ?? 0;
      if (!failures) session.report(cause, record.lines[0]?.item);
      this.#failures.set(id, failures + 1);
      return undefined;
    }
  }
}

/** A device's clock can be set back, which must not make a return young for ever. */
function since(moment: number): number {
  return Math.abs(Date.now() - moment);
}

function isOverdue({ startedAt, submittedAt = startedAt, step }: ReturnRecord): boolean {
  return since(submittedAt) > (step === "signing" ? MINUTE : 3 * MINUTE);
}

/** Whether the source may yet say something new of its latest transaction. */
function isWorthChecking(record: ReturnRecord): boolean {
  if (!record.ticket) return false;
  if (hasSettled(record)) return !record.final;
  return !record.abandoned || since(record.submittedAt ?? record.startedAt) < WATCH_ABANDONED_FOR;
}

function isWorthFollowing(record: ReturnRecord): boolean {
  return isWorthChecking(record) || isStopped(record) || isUnannounced(record);
}

/** Quick at first, for a sub-second chain, and slower the longer nothing happens or the node keeps failing. */
function delayOf(record: ReturnRecord, failures: number): number {
  const { step, startedAt, submittedAt = startedAt, endedAt, abandoned } = record;
  if (endedAt) {
    // On the clock's own beat, so that settled returns are checked together and the source can share its calls.
    const beat = since(endedAt) < 1_000 && !failures ? 2_000 : since(endedAt) < 2 * MINUTE ? 32_000 : 64_000;
    return beat - (Date.now() % beat);
  }
  const least = step === "signing" ? 1_000 : 200;
  return Math.min(Math.max(least * 2 ** failures, since(submittedAt) / 20), abandoned ? MINUTE : 12_000);
}
