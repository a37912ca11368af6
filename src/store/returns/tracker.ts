import type { RefundProgress } from "../../state/source.js";
import type { RefundReason } from "../../state/types.js";
import { setAlarm } from "../alarm.js";
import type { Cache } from "../cache.js";
import type { Entry } from "../entry.js";
import { isHidden } from "../page.js";
import { callHost, type Session } from "../session.js";
import type { Ledger } from "./ledger.js";
import { hasEnded, isInFlight, linesOf, type ReturnRecord, toReturn } from "./record.js";
import { exclusively } from "./tab-lock.js";

const SLOW_AFTER = { signing: 60_000, submitted: 180_000 };
const WATCH_ENDING_FOR = 30 * 60_000;

/** Follows each return to its end, by asking the source. It never ends one without the source's proof. */
export class Tracker {
  readonly #session: Session;
  readonly #ledger: Ledger;
  readonly #cache: Cache;
  /** By id: how to cancel the next check, or nothing while one is under way. */
  readonly #following = new Map<string, (() => void) | undefined>();
  /** Prompts that no page is waiting on any more. */
  readonly #orphans = new Set<string>();
  readonly #failing = new Set<string>();

  constructor(session: Session, ledger: Ledger, cache: Cache) {
    this.#session = session;
    this.#ledger = ledger;
    this.#cache = cache;
  }

  /** Checks now on all that the present account has unsettled. */
  resume(): void {
    for (const record of this.#ledger.all()) {
      if (record.account !== this.#session.account) continue;
      if (record.step === "signing" && !this.#following.has(record.id)) this.#orphans.add(record.id);
      this.follow(record.id, 0);
    }
  }

  follow(id: string, delay?: number): void {
    const record = this.#ledger.get(id);
    const isBeingChecked = this.#following.has(id) && !this.#following.get(id);
    if (isBeingChecked) return;
    this.#following.get(id)?.();
    this.#following.delete(id);
    if (!record || !this.#session.running || !isWorthChecking(record)) return;
    this.#following.set(
      id,
      setAlarm(delay ?? pauseOf(record), () => void this.#visit(id)),
    );
  }

  orphan(id: string): void {
    this.#orphans.add(id);
    if (this.#ledger.get(id)?.step === "signing") this.#ledger.update(id, { slow: true });
    this.follow(id, 0);
  }

  stop(): void {
    for (const [id, cancel] of this.#following) {
      cancel?.();
      if (cancel) this.#following.delete(id);
    }
  }

  /** Records a step, and tells the host if it is a new one. */
  advance(id: string, change: Partial<ReturnRecord> & Pick<ReturnRecord, "step">, cause?: unknown): void {
    const before = this.#ledger.sync(id);
    if (!before) return;
    const { step, reason } = change;
    // A prompt that was given up on and then approved is the item's return again, unless another has begun.
    const rivals = before.lines.flatMap(({ key }) => this.#ledger.of(key, before.account));
    const isRevived = before.step === "signing" && step === "submitted" && !rivals.some(isInFlight);
    this.#ledger.update(id, isRevived ? { ...change, abandoned: undefined } : change);
    if (before.step !== step) this.#session.emit({ type: "step", step, id, lines: linesOf(before), reason, cause });
  }

  /** Ends a return that certainly never went out. */
  async refuse(id: string, reason: RefundReason, cause?: unknown): Promise<void> {
    const record = this.#ledger.get(id);
    if (record && reason !== "no-connection") await this.#catchUp(record, true);
    this.advance(id, { step: "rejected", reason, slow: undefined, final: true, endedAt: Date.now() }, cause);
  }

  async #visit(id: string): Promise<void> {
    this.#following.set(id, undefined);
    const record = this.#ledger.sync(id);
    if (record && isWorthChecking(record) && !(hasEnded(record) && isHidden())) await this.#check(record);
    this.#following.delete(id);
    this.follow(id);
  }

  async #check(record: ReturnRecord): Promise<void> {
    const session = this.#session;
    const { id } = record;
    let progress: RefundProgress | undefined;
    try {
      const wallet = record.account === session.account ? session.wallet : undefined;
      progress = await session.source.check(record.ticket!, { wallet });
      this.#failing.delete(id);
    } catch (cause) {
      if (!this.#failing.has(id)) session.report(cause, record.lines[0]?.item);
      this.#failing.add(id);
    }
    // The wallet or another tab may have said more while the source was being asked.
    const current = this.#ledger.sync(id);
    if (!session.running || !current || current.ticket !== record.ticket || current.step !== record.step) return;
    if (progress) await this.#apply(current, progress);
    else if (!hasEnded(current) && this.#isOverdue(current, current.step)) this.#ledger.update(id, { slow: true });
    await this.#announce(id);
  }

  async #apply(record: ReturnRecord, progress: RefundProgress): Promise<void> {
    const { id } = record;
    const { step, transaction, explorerUrl, ticket = record.ticket } = progress;
    const noted = { ticket, transaction, explorerUrl, slow: undefined };

    if (progress.step !== "completed" && progress.step !== "rejected") {
      const slow = ("slow" in progress && progress.slow) || this.#isOverdue(record, step) || undefined;
      const unended = { paid: undefined, reason: undefined, height: undefined, endedAt: undefined };
      // After a reorg, what was dismissed is news again, and what was read from the lost block is void.
      const lines = record.lines.map((line) => ({ ...line, dismissed: undefined }));
      this.advance(id, { ...noted, ...unended, step, slow, lines });
      if (!hasEnded(record)) return;
      for (const entry of this.#entriesOf(record)) entry.height = -1;
      return this.#catchUp(record, false);
    }

    if (step === "completed" && this.#yieldsToTwin(record, transaction)) return;
    if (record.step !== step) {
      if (step === "completed" && record.step === "signing") this.advance(id, { ...noted, step: "submitted" });
      if (step === "completed" && !hasEnded(record)) this.advance(id, { ...noted, step: "confirmed" });
      await this.#catchUp(record, step === "rejected");
      const endedElsewhere = this.#ledger.sync(id)?.step === step;
      if (!this.#session.running || endedElsewhere) return;
    }
    const ending = { height: Number(progress.height), final: progress.final, endedAt: record.endedAt ?? Date.now() };
    if (progress.step === "completed") {
      const paid = progress.paid ?? (record.transaction === transaction ? record.paid : undefined);
      this.advance(id, { ...noted, ...ending, step, paid, reason: undefined });
    } else {
      this.advance(id, { ...noted, ...ending, step, paid: undefined, reason: progress.reason }, progress.cause);
    }
  }

  /** After "start again", two records can find the same transaction. It is one return, and the later record keeps it. */
  #yieldsToTwin(record: ReturnRecord, transaction: string | undefined): boolean {
    const twin = this.#ledger
      .of(record.lines[0]!.key, record.account)
      .find((other) => other.id !== record.id && transaction && other.transaction === transaction);
    if (!twin || !(record.abandoned || twin.abandoned)) return false;
    const [earlier, later] = twin.startedAt < record.startedAt ? [twin, record] : [record, twin];
    if (earlier.announced) this.#ledger.update(later.id, { announced: true });
    this.#ledger.remove(earlier.id);
    return earlier === record;
  }

  /** Reads the items again before an ending shows, so that what stands beside it is true. */
  async #catchUp(record: ReturnRecord, mayRetry: boolean): Promise<void> {
    if (record.account !== this.#session.account || !this.#session.running) return;
    const entries = this.#entriesOf(record);
    await this.#cache.load(entries);
    for (const entry of entries) entry.verdict = undefined;
    if (mayRetry) for (const entry of entries) await this.#cache.dryRuns.run(entry);
  }

  async #announce(id: string): Promise<void> {
    const isDue = (record?: ReturnRecord): boolean => record?.step === "completed" && !record.announced;
    if (!isDue(this.#ledger.get(id))) return;
    await exclusively("returns", () => {
      if (!this.#session.running || !isDue(this.#ledger.sync(id))) return;
      this.#ledger.update(id, { announced: true });
      callHost(this.#session.handlers.onReturned, toReturn(this.#ledger.get(id)!));
    });
  }

  #entriesOf({ lines }: ReturnRecord): Entry[] {
    return lines.map(({ item }) => this.#cache.entryOf(item));
  }

  #isOverdue({ id, startedAt }: ReturnRecord, step: ReturnRecord["step"]): boolean {
    if (step === "signing" && this.#orphans.has(id) && !this.#ledger.asking.has(id)) return true;
    return Date.now() - startedAt > SLOW_AFTER[step === "signing" ? step : "submitted"];
  }
}

function isWorthChecking(record: ReturnRecord): boolean {
  if (record.ticket === undefined) return false;
  if (!hasEnded(record) || (record.step === "completed" && !record.announced)) return true;
  return !record.final && Date.now() - (record.endedAt ?? 0) < WATCH_ENDING_FOR;
}

/** Quick at first, for a sub-second chain, and slower the longer nothing happens. */
function pauseOf({ step, startedAt, endedAt, abandoned }: ReturnRecord): number {
  const within = (least: number, most: number, share: number): number => Math.min(Math.max(least, share), most);
  if (endedAt) return within(1_000, 60_000, (Date.now() - endedAt) / 2);
  return within(step === "signing" ? 1_000 : 200, abandoned ? 60_000 : 12_000, (Date.now() - startedAt) / 20);
}
